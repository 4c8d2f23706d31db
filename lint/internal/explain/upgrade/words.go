package upgrade

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var word = regexp.MustCompile(`[A-Z]{2,}|[A-Za-z][a-z]*`)

// words cuts a name such as baseURL or node-exporter into words in lower case.
func words(name string) []string {
	found := word.FindAllString(name, -1)
	for i := range found {
		found[i] = strings.ToLower(found[i])
	}
	return found
}

// areAlike is true of --loglevel and server.log.level, and of POSTGRES_USER and postgresql-user.
func areAlike(a, b string) bool {
	short, long := words(a), words(b)
	if len(strings.Join(short, "")) > len(strings.Join(long, "")) {
		short, long = long, short
	}
	isEnd := strings.HasSuffix(strings.Join(long, ""), strings.Join(short, ""))
	return len(short) > 0 && (isEnd || slices.EqualFunc(short, long, areRelated))
}

func distinct[Item cmp.Ordered](items []Item) []Item {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// overlap returns the share of all items that both lists have.
func overlap(a, b []string) float64 {
	all := len(distinct(slices.Concat(a, b)))
	return float64(len(distinct(a))+len(distinct(b))-all) / float64(max(all, 1))
}

// share returns that of some words which have a relative among others.
func share(some, others []string) float64 {
	related := 0
	for _, own := range some {
		if slices.ContainsFunc(others, func(other string) bool { return areRelated(own, other) }) {
			related++
		}
	}
	return float64(related) / float64(max(len(some), 1))
}

// areRelated is true of path and paths, repo and reposerver, and persistent and persistence.
func areRelated(a, b string) bool {
	const part, stem = 4, 6
	if len(a) > len(b) {
		a, b = b, a
	}
	isPart, sharesStem := len(a) >= part && strings.Contains(b, a), len(a) >= stem && a[:stem] == b[:stem]
	return a == b || isPart || sharesStem
}
