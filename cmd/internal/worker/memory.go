package worker

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// maxStack is a quarter of Go's default, so that endless recursion ends soon.
	maxStack = 256 << 20
	// A single run collects no garbage until it has reached easyMemory, which
	// one release seldom does. From there the heap may double between collections.
	easyMemory = 320 << 20
	// longLivedGCPercent keeps a child that serves an editor smaller than that.
	longLivedGCPercent = 200

	watchInterval = 20 * time.Millisecond
	// outOfMemory is what Go's runtime says too.
	outOfMemory = "out of memory"
)

// limitMemory makes the process crash when it needs more than limit bytes.
func limitMemory(limit int64, longLived bool) {
	debug.SetMaxStack(maxStack)
	if longLived {
		debug.SetGCPercent(longLivedGCPercent)
	}
	limitDataSegment(limit)
	go watchMemory(limit)
}

// watchMemory paces the collector so that garbage alone does not reach the
// limit, and enforces the limit. It is needed on Linux too, which lets one
// allocation of any size through as long as the limit was not passed before.
func watchMemory(limit int64) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	var live int64
	for {
		debug.SetMemoryLimit(min(max(easyMemory, 2*live), limit/4*3))
		time.Sleep(watchInterval)
		metrics.Read(samples)
		live = int64(samples[0].Value.Uint64())
		// Free memory does not count, since the child starts with much that it has never touched.
		if used := samples[1].Value.Uint64() - samples[2].Value.Uint64() - samples[3].Value.Uint64(); int64(used) > limit {
			fmt.Fprintln(os.Stderr, outOfMemory)
			os.Exit(1)
		}
	}
}
