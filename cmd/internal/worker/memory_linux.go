package worker

import "syscall"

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
