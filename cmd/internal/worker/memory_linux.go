package worker

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// limitDataSegment has the kernel refuse memory, which stops a template that
// allocates faster than watchMemory looks.
func limitDataSegment(limit int64) {
	// The segment also holds what costs no memory, such as threads' unused stacks.
	size := uint64(limit) + 512<<20
	var current syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &current) == nil && size < current.Cur {
		current.Cur = size
		_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &current) // Where a sandbox refuses, watchMemory remains.
	}
}

// systemLimit returns the memory that ulimit -d and the container leave to a process.
func systemLimit() Size {
	data := syscall.Rlimit{Cur: math.MaxInt64}
	_ = syscall.Getrlimit(syscall.RLIMIT_DATA, &data)
	container := uint64(math.MaxInt64)
	written, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	_, _ = fmt.Sscan(string(written), &container) // With no limit, it holds the word max.
	return Size(min(data.Cur, container))
}
