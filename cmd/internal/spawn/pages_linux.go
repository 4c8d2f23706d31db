package spawn

import (
	"runtime"
	"syscall"
)

// useHugePages has the next size bytes of the heap mapped 2 MiB at a time. In a
// virtual machine, a fault for each 4 KiB is a quarter of a short run. Go has no
// setting for it, but reuses the memory of a freed slice, advice included.
func useHugePages(size int) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) != nil || limit.Cur < 1<<30 {
		return // Under a small ulimit -d, memory counts even if it is never touched.
	}
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // Without them, it is only slower.
	runtime.GC()
}
