package upgrade

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// telling is the number of marks from which they alone identify a switch. Any may print "enabled: true".
const telling = 3

func shareAWord(a, b lint.Path) bool {
	old := keyAt(a)
	return share(subtract(slices.Concat(old.outer, old.last), []string{"enabled"}), words(b.String())) > 0
}

// maxTrials is the number of keys that are tried for one value, likeliest first.
const maxTrials = 10

// A search finds the successors of one release. Its comparison has the switches on that
// it has found so far, since what a switch turns on can be found only once the switch is.
type search struct {
	*Comparison
	keys func() []key
	// sections holds the top-level key that the values of each old one have last moved to.
	sections map[lint.Step]lint.Step
}

// findSuccessors gives some retired overrides their successors.
func (c *Comparison) findSuccessors(all []Retired) {
	s := &search{Comparison: c, keys: sync.OnceValue(c.newKeys), sections: map[lint.Step]lint.Step{}}
	// The switches of workloads go first, since they decide which objects there are.
	rank := func(r Retired) int {
		if !r.shows && slices.ContainsFunc(r.marks, func(m mark) bool { return runsPods(m.object) }) {
			return len(r.Override.Path)
		}
		return maxDepth
	}
	slices.SortStableFunc(all, func(a, b Retired) int { return rank(a) - rank(b) })
	triedWith := make([]*Comparison, len(all))
	for range 2 { // A switch that is found late may help the values before it.
		for i, r := range all {
			if r.Switch == nil && r.Object != "" && r.Successors == nil && triedWith[i] != s.Comparison {
				triedWith[i] = s.Comparison
				all[i].Successors = s.successors(r.Override.Path, r.effect)
			}
		}
	}
}

// A trial is a key that makes some marks of an old effect.
type trial struct {
	lint.Successor
	// made holds their indexes.
	made []int
	// more counts its other marks.
	more int
}

// trials tries the likeliest keys for the value of a retired one. With switches, it tries those that are switched off.
func (s *search) trials(old lint.Path, e effect, withSwitches bool) (trials []trial) {
	value, _ := old.In(s.before.values)
	misses := maxTrials
	seen, templates := map[string]bool{old.String(): true}, s.templatesFor(e)
	isVague := !e.shows && len(e.marks) < telling
	for _, path := range s.candidates(old, e) {
		forms := s.formsFor(path, old, value)
		// A choice among words, such as the architecture that takes the place of a switch, has a name of its own.
		isChoice := lint.ShapeOf(value) == lint.Boolean && len(forms) > 0 && lint.ShapeOf(forms[0]) == lint.String
		if seen[path.String()] || len(forms) == 0 || misses <= 0 && !isChoice || isVague && !shareAWord(old, path) ||
			!s.after.mayReach(path, templates) {
			continue
		}
		seen[path.String()] = true
		successor := lint.Successor{Path: path}
		if withSwitches {
			if successor.Switches = s.switchesFor(path); successor.Switches == nil {
				continue
			}
		}
		misses--
		for _, successor.Value = range forms {
			if t, ok := s.try(successor, value, e); ok {
				trials, misses = append(trials, t), misses+1
				break
			}
		}
		if isDone(trials, e) {
			break
		}
	}
	return trials
}

// successors returns the fewest keys that make the marks of a retired one.
func (s *search) successors(old lint.Path, e effect) (found []lint.Successor) {
	trials := s.trials(old, e, false)
	if trials == nil && e.shows {
		trials = s.trials(old, e, true)
	}
	value, _ := old.In(s.before.values)
	// The names have decided the order so far.
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Or(len(b.made)-len(a.made), a.more-b.more) })
	var made []int
	adopted, turnsOn := s.after.setting, !e.shows
	for _, t := range trials {
		if len(subtract(t.made, made)) == len(t.made) {
			made, adopted = append(made, t.made...), withSuccessor(adopted, t.Successor)
			turnsOn = turnsOn || t.Switches != nil
			if helm.Equal(t.Value, value) {
				t.Value = nil
			}
			found = append(found, t.Successor)
		}
	}
	// A switch's successors must reproduce at least half of its effect.
	if !e.shows && 2*len(made) < len(e.marks) {
		return nil
	}
	if len(found) > 0 {
		s.sections[old[0]] = found[0].Path[0]
	}
	if len(found) > 0 && turnsOn {
		s.Comparison = cmp.Or(s.with(adopted), s.Comparison)
	}
	return found
}

func withSuccessor(setting experiment.Setting, successor lint.Successor) experiment.Setting {
	for _, on := range successor.Switches {
		setting = setting.Supplying(on.Path, on.Value)
	}
	return setting.Supplying(successor.Path, successor.Value)
}

func isDone(trials []trial, e effect) bool {
	var made []int
	for _, t := range trials {
		if t.more <= len(t.made)/2 {
			made = append(made, t.made...)
		}
	}
	left := len(e.marks) - len(distinct(made))
	return left == 0 || !e.shows && 4*left <= len(e.marks)
}

// formsFor returns what the value of an old key may have to be at a path, going by the default there.
func (s *search) formsFor(path, old lint.Path, value any) (forms []any) {
	for outer := path.Parent(); len(outer) > 0; outer = outer.Parent() {
		if usual, _ := outer.In(s.after.chart.Defaults); usual != nil && lint.ShapeOf(usual) != lint.Map {
			return nil
		}
	}
	usual, _ := path.In(s.after.chart.Defaults)
	oldUsual, _ := old.In(s.before.chart.Defaults)
	items, _ := value.([]any)
	switch has, needs := lint.ShapeOf(value), lint.ShapeOf(usual); {
	case has == lint.Boolean && usual == value:
		return []any{value, value == false} // The new key may say the opposite, as disabled does of enabled.
	case has == needs || usual == nil || value == nil || has == lint.List && helm.IsEmpty(usual):
		return []any{value}
	case has == lint.Boolean && needs == lint.String && usual != "":
		for _, word := range s.after.chart.Usage().Exact().Words(path) {
			forms = append(forms, word)
		}
		return forms
	case has == lint.Boolean && usual != "", needs == lint.Boolean:
	case has == lint.String && needs == lint.Number && lint.ShapeOf(oldUsual) == lint.String && oldUsual != "":
		// A name is no port.
	case has.IsScalar() && needs == lint.List && share(keyAt(path).last, keyAt(old).last) > 0:
		return []any{[]any{value}}
	case len(items) == 1 && lint.ShapeOf(items[0]).IsScalar() && needs.IsScalar():
		return items
	case has.IsScalar() && needs.IsScalar():
		return []any{value}
	}
	return nil
}

// switchesFor returns the switches that a key needs, and that nobody has set.
func (s *search) switchesFor(path lint.Path) []lint.Switch {
	set := s.after.setting.Values()
	needs := slices.DeleteFunc(slices.Clone(s.after.Usage(path).Needs), func(on lint.Switch) bool {
		_, isSet := on.Path.In(set)
		return isSet || on.Value == nil
	})
	return append([]lint.Switch(nil), needs...)
}

// distance counts the lines that only one of the two outputs has, apart from names.
func (c *Comparison) distance() int {
	var lines [2][]string
	for i, s := range []*side{c.before, c.after} {
		for _, o := range s.output.All() {
			if !isCRD(o) {
				lines[i] = append(lines[i], contentOf(o)...)
			}
		}
		lines[i] = slices.DeleteFunc(lines[i], func(l string) bool { return strings.HasPrefix(l, "metadata.name") })
	}
	return len(subtract(lines[0], lines[1])) + len(subtract(lines[1], lines[0]))
}

// maxMore is how many other marks a successor may make for each of the old ones.
const maxMore = 3

// try gives a key its form of a value, and reports whether it does what an old effect did, and not much else.
func (s *search) try(successor lint.Successor, value any, old effect) (t trial, ok bool) {
	after, path, setting := s.after, successor.Path, withSuccessor(s.after.setting, successor)
	tried := s.with(setting)
	// The old release must have had what the switches turn on.
	if tried == nil || successor.Switches != nil && tried.distance() >= s.distance() {
		return t, false
	}
	pairs := s.Comparison
	if successor.Switches != nil {
		pairs = tried
	}
	given, isSet := path.In(after.values)
	successor.IsSet, successor.Differs = isSet, isSet && !helm.Equal(given, successor.Value)
	_, isOn := path.In(after.setting.Values())
	var without *render.Result
	switch {
	case after.hasDefault(path, successor.Value) && !helm.IsEmpty(successor.Value), successor.Switches != nil:
	case isOn && !isSet: // An earlier successor has needed this switch.
	case isSet:
		without = after.Run(after.setting.WithoutPath(path))
	default:
		without = after.result
	}
	if without == nil { // The chart has that value anyway, or may require one.
		without = after.Run(setting.Supplying(path, values.Varied(successor.Value)))
	}
	e := after.effectOf(value, without, tried.after.result)
	if e.shows != old.shows {
		return t, false
	}
	t.Successor, t.more = successor, max(e.lost-old.lost, 0)
	for i, was := range old.marks {
		if slices.ContainsFunc(e.marks, func(m mark) bool { return pairs.repeats(m, was, old.shows) }) {
			t.made = append(t.made, i)
		}
	}
	elsewhere := 0
	for _, m := range e.marks {
		if !slices.ContainsFunc(old.marks, func(was mark) bool { return pairs.repeats(m, was, old.shows) }) {
			t.more++
		}
		if pairs.wasThere(m.object) && !slices.ContainsFunc(old.marks, func(was mark) bool { return pairs.reaches(m, was) }) {
			elsewhere++
		}
	}
	// A key such as global.nodeSelector does the same, but to all objects.
	return t, len(t.made) > elsewhere && t.more <= maxMore*len(t.made)
}

// wasThere reports whether an object was in the old output, under any name.
func (c *Comparison) wasThere(o *object.Object) bool {
	for _, heir := range c.heirs() {
		if heir.ID == o.ID {
			return true
		}
	}
	return c.before.output.Get(o.ID) != nil
}

// repeats reports whether a new mark does what an old one did.
func (c *Comparison) repeats(m, was mark, shows bool) bool {
	// In localhost:5432/orders, the name does not take the place of the port.
	isOtherPart := m.tail != was.tail && (was.tail != "" || m.label == was.label) ||
		m.lead != was.lead && m.lead != "" && was.lead != ""
	switch {
	case m.isAdded != was.isAdded || isOtherPart || !c.reaches(m, was):
		return false
	case len(m.at) == 0 || len(was.at) == 0:
		return len(m.at) == len(was.at)
	case m.label != "" || was.label != "":
		return areAlike(m.label, was.label)
	case !shows && m.isAdded && m.text != was.text:
		return false
	case !slices.Equal(m.at, was.at) && m.at.In(was.object.Manifest()) != nil:
		return false // It is another port, say, that was there before.
	case m.object.Kind != was.object.Kind:
		// A claim may have become a template for one.
		return strings.HasSuffix(m.at.Keys(), was.at.Keys()) || strings.HasSuffix(was.at.Keys(), m.at.Keys())
	}
	// A pod's security context is the default of its containers.
	ofPod := strings.NewReplacer("containers.securityContext", "securityContext").Replace
	return ofPod(m.at.Keys()) == ofPod(was.at.Keys())
}

// reaches reports whether a new mark lies in the object of an old one, or in the configuration that goes with that.
func (c *Comparison) reaches(m, was mark) bool {
	heir := c.heirOf(was.object.ID)
	switch {
	case m.object.ID == was.object.ID || heir != nil && heir.ID == m.object.ID:
		return true
	case heir == nil && c.before.output.Get(m.object.ID) == nil && mayInherit(m.object, was.object):
		// Only the value has brought the old one about, or the new one is the heir of no other.
		return c.before.output.Get(was.object.ID) == nil || !c.wasThere(m.object)
	case heir != nil && isConfiguration(m.object):
		return takes(heir, m)
	}
	earlier := c.before.output.Get(m.object.ID)
	return earlier != nil && isConfiguration(was.object) && takes(earlier, was)
}

// takes reports whether an object's pods get a mark in a ConfigMap or a Secret.
func takes(o *object.Object, m mark) bool {
	content := o.Content
	if !runsPods(o) || len(m.at) != 2 || !strings.Contains(content, m.object.Name) {
		return false
	}
	names := func(key string) bool { return strings.Contains(content, "key: "+key+"\n") }
	data, _ := m.object.Get(m.at[0].Name).(map[string]any)
	for key := range data {
		if names(key) {
			return names(m.at[1].Name)
		}
	}
	return true
}
