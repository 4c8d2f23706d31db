//go:build !linux

package worker

import "math"

// limitDataSegment leaves the limit to watchMemory: on other systems the data
// segment does not cover Go's heap.
func limitDataSegment(int64) {}

func systemLimit() Size { return math.MaxInt64 }
