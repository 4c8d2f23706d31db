// Package once shares work that several releases need.
package once

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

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

// A Recent is a [Map] that forgets all but its latest results, and all
// failures. It is safe for concurrent use.
type Recent[Key comparable, Value any] struct {
	// Size is the number of results that are kept.
	Size int

	setUp   sync.Once
	results *lru.Cache[Key, func() (Value, error)]
}

// Get returns the result of the first compute that was given for a key, as
// long as that is kept.
func (r *Recent[Key, Value]) Get(key Key, compute func() (Value, error)) (Value, error) {
	r.setUp.Do(func() {
		r.results, _ = lru.New[Key, func() (Value, error)](max(r.Size, 1)) // It refuses only a size below 1.
	})
	result := sync.OnceValues(compute)
	if earlier, kept, _ := r.results.PeekOrAdd(key, result); kept {
		result = earlier
		r.results.Get(key) // It is the latest now.
	}
	value, err := result()
	if err != nil {
		r.results.Remove(key)
	}
	return value, err
}
