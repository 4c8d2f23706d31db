//go:build !linux

package spawn

func useHugePages(int) {}
