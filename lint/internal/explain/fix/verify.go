package fix

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A Verifier tries the fixes of one check. It is for one use.
type Verifier struct {
	Fleet     *fleet.Fleet
	Inspector *inspect.Inspector
	Tasks     *task.Runner
	// Reports holds those of the releases that the user asked about. Report
	// checks any other, whose fixes it proposes too.
	Reports map[*fleet.Release]*inspect.Report
	Report  func(*fleet.Release) *inspect.Report

	// budget is what is left, in renders. Reading a release again counts as one.
	budget atomic.Int64
	others once.Map[*fleet.Release, *inspect.Report, error]
	trials int
}

// The budget is a multiple of what the check itself took, so that it grows no
// faster than that.
const (
	minBudget    = 1000
	budgetFactor = 10
)

// A candidate is a mistake whose fixes are being tried, one after the other.
type candidate struct {
	// problems all have the same fixes, as when each environment's value goes through one line of a template.
	problems []*problem.Problem
	// fixes are those that are left. The first is on trial.
	fixes []problem.Fix
	// outcome is that of the latest trial.
	outcome
	// neededBy names a release from which one of the fixes would take a value.
	neededBy string
}

// An outcome is what a trial has found of a fix.
type outcome struct {
	// It has ended its problem somewhere, failed somewhere, or changed more than it should.
	cured, rejected, guessed atomic.Bool
	// unclear says that something which reads its files has changed without an explanation.
	unclear atomic.Bool
}

func (c *candidate) fix() problem.Fix { return c.fixes[0] }

// Verify leaves each problem at most one fix: the first that holds in every
// release that reads the edited text.
func (v *Verifier) Verify(problems []*problem.Problem) {
	var waiting []*candidate
	byFixes := map[string]*candidate{}
	for _, p := range problems {
		parts := []string{string(p.Severity)}
		for _, fix := range p.Fixes {
			parts = append(parts, fmt.Sprintln(fix.Title, fix.Safe, keyOf(fix)))
		}
		key := strings.Join(parts, "")
		if len(p.Fixes) > 0 && p.Foreign == "" {
			if byFixes[key] == nil {
				byFixes[key] = &candidate{fixes: p.Fixes}
				waiting = append(waiting, byFixes[key])
			}
			byFixes[key].problems = append(byFixes[key].problems, p)
		}
		p.Fixes = nil
	}
	spent := len(v.Fleet.Releases)
	for _, report := range v.Reports {
		spent += report.Renders
	}
	v.budget.Store(int64(minBudget + budgetFactor*spent))
	for len(waiting) > 0 && v.Tasks.Context.Err() == nil {
		var batch []*candidate
		batch, waiting = compatible(waiting)
		waiting = append(waiting, v.settle(batch)...)
	}
}

// compatible splits off as many candidates as can be tried together.
func compatible(candidates []*candidate) (batch, rest []*candidate) {
	// Repairs that must not change the output are batched apart from other fixes.
	sortOf := func(c *candidate) (isRepair, keepsOutput bool) {
		isRepair = c.fix().IsRepair()
		return isRepair, isRepair && c.fix().Safe && c.problems[0].Severity != lint.Error
	}
	wantRepair, wantKeeping := sortOf(candidates[0])
	var taken Edits
	for _, c := range candidates {
		if isRepair, keepsOutput := sortOf(c); isRepair == wantRepair && keepsOutput == wantKeeping && taken.Add(c.fix()) {
			batch = append(batch, c)
		} else {
			rest = append(rest, c)
		}
	}
	return batch, rest
}

// settle tries a batch, and returns the candidates whose next fix is due.
//
// One trial usually decides them all. Where a release changes in a way that its
// own fixes do not explain, the fixes in its files are tried again in halves.
func (v *Verifier) settle(batch []*candidate) (again []*candidate) {
	if v.budget.Load() < 0 {
		for _, c := range batch {
			for _, p := range c.problems {
				p.Related = append(p.Related, problem.Related{Message: "no fix was tried, since there are too many; correct some others first"})
			}
		}
		return nil
	}
	v.try(batch)
	var unclear []*candidate
	for _, c := range batch {
		switch {
		case c.unclear.Load():
			unclear = append(unclear, c)
		case c.cured.Load() && !c.rejected.Load():
			for _, p := range c.problems {
				v.offer(c, p)
			}
		case len(c.fixes) > 1:
			c.fixes = c.fixes[1:]
			again = append(again, c)
		case c.neededBy != "":
			for _, p := range c.problems {
				p.Help = fmt.Sprintf("the release %s may need this text as it is, so change it for this release alone", c.neededBy)
			}
		}
	}
	for half := range slices.Chunk(unclear, max((len(unclear)+1)/2, 1)) {
		again = append(again, v.settle(half)...)
	}
	return again
}

// offer gives a problem the fix that holds, or advice if that must not be applied.
func (v *Verifier) offer(c *candidate, p *problem.Problem) {
	fix := c.fix()
	for _, edit := range fix.Edits {
		if why := v.Fleet.Snapshot.Editable(edit.File); why != nil {
			p.Help = fix.Advice()
			if edit.File.Path != workspace.Stdin {
				p.Help += fmt.Sprintf("; helmvet does not edit %s, since %v", edit.File.Path, why)
			}
			return
		}
	}
	if fix.Safe = fix.Safe && !c.guessed.Load(); text.AnyShared(fix.Edits) {
		fix.Safe, p.Help = false, "something else may read the text that the fix changes"
	}
	p.Fixes = []problem.Fix{fix}
}
