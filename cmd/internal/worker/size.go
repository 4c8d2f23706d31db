package worker

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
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
