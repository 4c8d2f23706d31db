package secret

import "regexp"

var parameter = regexp.MustCompile(`([?&](?:([^=&]+)=)?)([^&]+)`)

// HideQuery masks the values in the query of a chart's address, and adds them to the
// set. Any of them may be a token or a signature, except one that chooses a version.
func (s *Set) HideQuery(address string) string {
	return parameter.ReplaceAllStringFunc(address, func(match string) string {
		groups := parameter.FindStringSubmatch(match)
		if name := groups[2]; name == "ref" || name == "version" {
			return match
		}
		s.addFragments(groups[3])
		return groups[1] + Mask
	})
}
