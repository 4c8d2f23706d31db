package worker

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"
)

// A Size is an amount of memory in bytes, and the value of a flag.
type Size int64

// minMemory is what helmvet needs to start and check a small chart.
const minMemory = 64 << 20

// Set parses a size such as 512MiB, 512Mi or 1.5G. All units are powers of 1024.
func (s *Size) Set(text string) error {
	match := regexp.MustCompile(`^(\d{1,6}(?:\.\d+)?) ?([MG])I?B?$`).FindStringSubmatch(strings.ToUpper(text))
	if match == nil {
		return errors.New("give a number with MiB or GiB, such as 512MiB")
	}
	number, _ := strconv.ParseFloat(match[1], 64) // The pattern admits only numbers.
	size := Size(number * map[string]float64{"M": 1 << 20, "G": 1 << 30}[match[2]])
	if size < minMemory {
		return fmt.Errorf("give at least %s", Size(minMemory))
	}
	*s = size
	return nil
}

func (s Size) String() string {
	if s%(1<<30) == 0 {
		return fmt.Sprintf("%d GiB", s>>30)
	}
	return fmt.Sprintf("%d MiB", s>>20)
}

// Type names the value in a flag's help.
func (Size) Type() string { return "size" }

const (
	// maxStack is a quarter of Go's default, so that endless recursion ends soon.
	maxStack = 256 << 20
	// A single run collects no garbage until it has reached easyMemory, which
	// one release seldom does. From there the heap may grow by three quarters between collections.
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
	// The system also counts what the runtime has only set aside.
	ceiling := min(limit/4*3, int64(systemLimit())/2)
	var live int64
	for {
		debug.SetMemoryLimit(min(max(easyMemory, live*7/4), ceiling))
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
