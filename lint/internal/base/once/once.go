// Package once shares work that several releases need.
package once

import "sync"

// A Map computes the value for each key once, or the reason why there is none,
// while other callers wait. The zero Map is ready, and safe for concurrent use.
type Map[Key comparable, Value, Failure any] struct {
	mutex   sync.Mutex
	results map[Key]func() (Value, Failure)
}

// Get returns the results of the first compute that was given for a key.
func (m *Map[Key, Value, Failure]) Get(key Key, compute func() (Value, Failure)) (Value, Failure) {
	m.mutex.Lock()
	if m.results == nil {
		m.results = map[Key]func() (Value, Failure){}
	}
	if m.results[key] == nil {
		m.results[key] = sync.OnceValues(compute)
	}
	result := m.results[key]
	m.mutex.Unlock()
	return result()
}
