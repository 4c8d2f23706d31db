package helm

import (
	"io"
	"log"
	"runtime"
	"strings"
)

// MuteLog keeps Helm's warnings, which quote values, out of the standard
// logger. The program's own lines still pass.
func MuteLog() {
	if _, muted := log.Writer().(withoutHelm); !muted {
		log.SetOutput(withoutHelm{log.Writer()})
	}
}

type withoutHelm struct{ io.Writer }

// Write goes by the caller, since nothing in a line tells that it is Helm's.
func (w withoutHelm) Write(line []byte) (int, error) {
	var callers [12]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, "helm.sh/helm/") {
			return len(line), nil
		}
		if !more {
			return w.Writer.Write(line)
		}
	}
}
