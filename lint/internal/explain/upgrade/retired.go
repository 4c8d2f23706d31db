package upgrade

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A Retired is one with the effect that it had.
type Retired struct {
	lint.Retired
	effect
}

// Retired returns the retired overrides, each as far out as one statement covers it.
// It passes over those that are ignored.
func (c *Comparison) Retired(isIgnored func(lint.Path) bool) []Retired {
	if !c.chartChanged() {
		return nil
	}
	kept := slices.DeleteFunc(leavesOf(c.after.Merged.Root), func(o *lint.Override) bool {
		return values.Find(c.before.Merged.Root, o.Path) == nil || isIgnored(o.Path) || !c.before.mayRead(o.Path)
	})
	var all []Retired
	for _, o := range c.idle(kept) {
		switch e, had := c.earlierEffect(o); {
		case had && len(e.marks) == 0:
			all = append(all, Retired{Retired: lint.Retired{Override: o}})
		case had:
			all = append(all, Retired{lint.Retired{Override: o, Object: mainObject(e).String(), Switch: c.switchFor(o)}, e})
		}
	}
	c.findSuccessors(all)
	found := map[*lint.Override]Retired{}
	for _, r := range all {
		found[r.Override] = r
	}
	return c.gather(c.after.Merged.Root, found)
}

// hasDefault reports whether a value says nothing but what the chart says at a path.
func (s *side) hasDefault(path lint.Path, value any) bool {
	usual, isDeclared := path.In(s.chart.Defaults)
	return isDeclared && helm.Equal(helm.Overlaid(usual, value), usual)
}

// OldDefaults returns the overrides that changed nothing with the old chart, and keep the new one from its own default.
func (c *Comparison) OldDefaults() []*lint.Override {
	if !c.chartChanged() {
		return nil
	}
	changes := func(s *side, path lint.Path) bool {
		without := s.Run(s.setting.WithoutPath(path))
		return without == nil || len(s.differences(without, s.result)) > 0
	}
	return slices.DeleteFunc(leavesOf(c.after.Merged.Root), func(o *lint.Override) bool {
		was, _ := o.Path.In(c.before.values)
		// A template mostly takes the chart's appVersion for an empty tag.
		isBlank := c.before.hasDefault(o.Path, "") || c.before.hasDefault(o.Path, nil)
		mayBeVersion := isBlank && version.MatchString(spell(o.Value))
		hasMoved := c.before.hasDefault(o.Path, o.Value) && !c.after.hasDefault(o.Path, o.Value) && !c.IsUnread(o.Path)
		return !hasMoved && !mayBeVersion || !helm.Equal(was, o.Value) || changes(c.before, o.Path) ||
			!changes(c.after, o.Path)
	})
}

var version = regexp.MustCompile(`^v?\d+\.\d`)

func (s *side) mayRead(path lint.Path) bool {
	usage := s.Usage(path)
	return usage.Read && usage.Needs == nil || usage.Computed
}

// switchOf returns the first switch that has to be true for a path to be read, or nil.
func (s *side) switchOf(path lint.Path) lint.Path {
	if needs := s.Usage(path).Needs; needs != nil && needs[0].Value == true {
		return needs[0].Path
	}
	return nil
}

// leavesOf returns the overrides with no map's entries inside. A list is replaced whole, so it is one.
func leavesOf(o *lint.Override) (leaves []*lint.Override) {
	for _, child := range o.Children {
		if child.Shape() == lint.Map && len(child.Children) > 0 {
			leaves = append(leaves, leavesOf(child)...)
		} else {
			leaves = append(leaves, child)
		}
	}
	return leaves
}

func mainObject(e effect) object.ID {
	return e.marks[max(slices.IndexFunc(e.marks, func(m mark) bool { return runsPods(m.object) }), 0)].object.ID
}

// IsUnread reports whether no template of the new chart can read a path.
func (c *Comparison) IsUnread(path lint.Path) bool { return !c.after.Usage(path).Read }

// idle returns the overrides that do nothing to the new output.
func (c *Comparison) idle(leaves []*lint.Override) (idle []*lint.Override) {
	var unread []*lint.Override
	for _, o := range leaves {
		switch {
		case c.isRefused(o):
			idle = append(idle, o)
		case c.IsUnread(o.Path):
			unread = append(unread, o)
		case !c.after.renders || c.after.Merged.Partial || o.Unknown || c.mayDependOnCluster(o.Path):
			// The switch for it may be on in the real deploy.
		case c.mayBeIdle(o):
			if e, _, ok := c.after.effectAt(o.Path, c.after.setting, c.after.result); ok && len(e.marks) == 0 {
				idle = append(idle, o)
			}
		}
	}
	return append(idle, c.after.Idle(unread)...)
}

// mayBeIdle spares most overrides a render. One is still at work if the same lines
// read it, no switch keeps the chart from those, and its text has not gone from the output.
func (c *Comparison) mayBeIdle(o *lint.Override) bool {
	was, _ := o.Path.In(c.before.values)
	return !slices.Equal(c.before.linesReading(o.Path), c.after.linesReading(o.Path)) ||
		c.after.Usage(o.Path).Needs != nil || c.before.prints(was) && !c.after.prints(o.Value)
}

func (s *side) linesReading(path lint.Path) (lines []string) {
	for _, site := range s.chart.Usage().Exact().Sites(path) {
		lines = append(lines, strings.TrimSpace(site.File.Line(site.Line).String()))
	}
	return distinct(lines)
}

func (s *side) prints(value any) bool {
	return slices.ContainsFunc(linesIn(nil, value), func(l line) bool { return l.isTelling() && s.result.Prints(l.text) })
}

// isRefused reports whether the new chart stops at the key of an override, as
// a schema does at one that it no longer has.
func (c *Comparison) isRefused(o *lint.Override) bool {
	for _, v := range c.after.Verdicts {
		if v.Culprit != nil && v.Stage <= lint.Rendering && v.Refused && o.Path.Within(v.Culprit.Path) {
			_, isDeclared := o.Path.In(c.after.chart.Defaults)
			return !isDeclared
		}
	}
	return false
}

func (c *Comparison) mayDependOnCluster(path lint.Path) bool {
	loaded := c.after.chart
	return !c.after.Evaluation.Spec.NoCluster &&
		slices.ContainsFunc(loaded.Usage().Exact().Sites(path), func(site templates.Site) bool {
			return loaded.Templates.AsksCluster(site.File.Path, site.Line, false)
		})
}

// earlierEffect returns what an override did with the old chart. The effect is empty if it only repeated the default.
func (c *Comparison) earlierEffect(o *lint.Override) (e effect, had bool) {
	e, isPinned, _ := c.before.effectAt(o.Path, c.before.setting, c.before.result)
	_, isDeclared := o.Path.In(c.after.chart.Defaults)
	switch isUnread := c.IsUnread(o.Path); {
	case len(e.marks) == 0, isPinned && (isDeclared || !isUnread):
		return e, false
	case isPinned && values.Find(c.before.Merged.Root, o.Path).Earlier == nil:
		return effect{}, true // After an earlier layer, the default is a choice like any other.
	case isUnread || helm.Equal(c.before.values, c.after.values):
		return e, true
	}
	// The user may have switched it off, with the same change that brings the new chart.
	with := c.before.Run(c.after.setting)
	if with == nil {
		return e, true
	}
	still, _, _ := c.before.effectAt(o.Path, c.after.setting, with)
	return e, len(still.marks) > 0
}

// switchFor returns a switch that the user has not set, and with which an override has an effect.
func (c *Comparison) switchFor(o *lint.Override) lint.Path {
	guard := c.after.switchOf(o.Path)
	if _, isSet := guard.In(c.after.values); guard == nil || isSet {
		return nil
	}
	on := c.with(c.after.setting.Supplying(guard, true))
	if on == nil || on.distance() >= c.distance() {
		return nil // The old release did not have what it turns on.
	}
	if e, _, _ := c.after.effectAt(o.Path, on.after.setting, on.after.result); len(e.marks) == 0 {
		return nil
	}
	return guard
}

// gather returns what was found beneath an override. Those within a key that
// the chart no longer has become one, if they have all gone the same way.
func (c *Comparison) gather(o *lint.Override, found map[*lint.Override]Retired) (all []Retired) {
	if r, isFound := found[o]; isFound {
		return []Retired{r}
	}
	for _, child := range o.Children {
		all = append(all, c.gather(child, found)...)
	}
	if len(all) == 0 || len(o.Path) == 0 {
		return all
	}
	whole := Retired{Retired: lint.Retired{Override: o, Object: all[0].Object, Switch: all[0].Switch}}
	for _, successor := range all[0].Successors {
		steps := len(all[0].Override.Path) - len(o.Path)
		successor.Path = successor.Path[:max(len(successor.Path)-steps, 0)]
		whole.Successors = append(whole.Successors, successor)
	}
	for _, r := range all {
		if whole.marks = append(whole.marks, r.marks...); !whole.covers(r) {
			return all
		}
	}
	if !c.standsForAll(whole) {
		return all
	}
	return []Retired{whole}
}

// covers reports whether what is said of an override is true of one within it.
func (r Retired) covers(inner Retired) bool {
	beneath := inner.Override.Path[len(r.Override.Path):]
	return slices.Equal(r.Switch, inner.Switch) && (r.Object == "") == (inner.Object == "") &&
		slices.EqualFunc(r.Successors, inner.Successors, func(outer, own lint.Successor) bool {
			return len(outer.Path) > 0 && own.Value == nil && own.IsSet == outer.IsSet && !own.Differs &&
				(own.Switches == nil || outer.Switches != nil) && slices.Equal(slices.Concat(outer.Path, beneath), own.Path)
		})
}

// standsForAll reports whether a statement is also true of the values within its override that never had an effect.
func (c *Comparison) standsForAll(r Retired) bool {
	o := r.Override
	if r.Object == "" && !c.before.hasDefault(o.Path, o.Value) {
		return false
	}
	if r.Switch != nil {
		return slices.Equal(c.after.switchOf(o.Path), r.Switch)
	}
	return c.IsUnread(o.Path) && !slices.ContainsFunc(r.Successors, func(successor lint.Successor) bool {
		_, isTaken := successor.Path.In(c.after.values)
		isUnreadThere := func(leaf *lint.Override) bool {
			return c.IsUnread(slices.Concat(successor.Path, leaf.Path[len(o.Path):]))
		}
		return (isTaken && !successor.IsSet) || slices.ContainsFunc(leavesOf(o), isUnreadThere)
	})
}
