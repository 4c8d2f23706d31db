package terraform

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/provider"
)

const lockFile = ".terraform.lock.hcl"

// A root collects what one root module deploys.
type root struct {
	run      *eval.Run
	versions map[string]provider.Versions
	found    source.Found

	// instances are the modules that have been evaluated.
	instances []*eval.Module
	// uses says what each provider block is used for. The zero key stands for no block.
	uses map[providerBlock]use
}

type providerBlock struct {
	module *eval.Module
	block  *config.Block
}

type use struct{ deploys, needsCluster bool }

// readRoot returns what a run deploys.
func readRoot(run *eval.Run) source.Found {
	reader, dir := run.Reader, run.Dir
	tree, modules := reader.Tree(dir)
	if tree == nil {
		return source.Found{}
	}
	lock := readLock(reader, dir)
	r := &root{run: run, uses: map[providerBlock]use{}, versions: map[string]provider.Versions{}}
	for _, name := range []string{"helm", "kubernetes"} {
		r.versions[name] = provider.VersionsOf(name, lock, provider.Constraints(name, modules))
	}
	for _, module := range modules {
		r.found.Problems = append(r.found.Problems, provider.CheckModule(module, r.versions["helm"])...)
	}
	read := r.run.Reads(func() { r.visit(r.run.Root(tree), true) })
	r.run.Quietly(func() {
		for _, module := range r.instances {
			module.FindSecrets()
		}
		r.checkProviders()
	})
	if len(r.found.Releases) == 0 {
		r.found.Releases = hiddenReleases(reader, modules)
	}
	if lock == nil && run.Unit == nil && isLibrary(tree, r.run) {
		for _, spec := range r.found.Releases {
			spec.Guessed = true
		}
	}
	r.found.Files, r.found.Secrets = slices.Concat(reader.Files, read), run.Secrets
	r.found.Problems = slices.Concat(reader.Problems, run.Problems(), r.found.Problems)
	return r.found
}

// readLock returns the lock file in a folder, or nil.
func readLock(reader *config.Reader, dir string) *config.Body {
	for _, file := range reader.List(dir) {
		if path.Base(file) == lockFile {
			return reader.File(file)
		}
	}
	return nil
}

// isLibrary reports whether a module that nothing here calls is meant to be
// called all the same, so that its defaults need not be a whole deploy.
func isLibrary(module *config.Module, run *eval.Run) bool {
	isInput := func(file string) bool { return strings.Contains(path.Base(file), ".tfvars") }
	return strings.Contains("/"+module.Dir, "/modules/") && len(module.All("provider")) == 0 &&
		len(run.Vars) == 0 && !slices.ContainsFunc(run.Reader.Files, isInput)
}

// visit adds the releases of a module and of those that it calls. One with an unknown count is not sure to exist.
func (r *root) visit(module *eval.Module, isSure bool) {
	r.instances = append(r.instances, module)
	for _, block := range module.Blocks {
		switch {
		case provider.IsRelease(block):
			scopes, over := module.Expand(block)
			for _, scope := range scopes {
				r.addRelease(module, block, scope, isSure && (over == nil || over.IsKnown()))
			}
			if len(scopes) == 0 && !r.run.IsExhausted() {
				note := problem.Skipped(block.Header.Place(), "this release went unchecked: with these variables, it has no instances")
				r.found.Problems = append(r.found.Problems, *note)
			}
		case block.Type == "module" && r.isRelevant(module.Children[block.Name()]):
			children, over := module.Instances(block)
			for _, child := range children {
				r.visit(child, isSure && (over == nil || over.IsKnown()))
			}
		}
	}
}

// isRelevant reports whether there is a release or a provider anywhere in a tree.
func (r *root) isRelevant(tree *config.Module) bool {
	return tree != nil && slices.ContainsFunc(tree.Blocks, func(block *config.Block) bool {
		return provider.IsRelease(block) || r.isProvider(block) ||
			block.Type == "module" && r.isRelevant(tree.Children[block.Name()])
	})
}

func (r *root) isProvider(block *config.Block) bool {
	_, isChecked := r.versions[block.Label(0)]
	return block.Type == "provider" && isChecked
}

func (r *root) addRelease(module *eval.Module, block *config.Block, scope *eval.Scope, isSure bool) {
	resource := provider.Resource{
		IsTemplate: block.Type == "data", At: block.Header.Place(), Versions: r.versions["helm"], Run: r.run,
	}
	label := block.Label(1)
	for caller := module; caller.Call != nil; caller = caller.Parent {
		label = caller.Call.Name() + "." + label
		resource.At.Trail = append(resource.At.Trail, text.Stop{
			Span: caller.Call.Header.Place().Span, Message: "called from here",
		})
	}
	files := r.run.Reads(func() { resource.Arguments = scope.Block(block.Body) })
	if r.run.IsExhausted() {
		r.found.Releases = append(r.found.Releases, &release.Spec{At: resource.At, Unchecked: true})
		return
	}
	spec := resource.Release()
	spec.Files, spec.Deployer = files, deployerOf(resource, label)
	for caller := module; caller != nil; caller = caller.Parent {
		for _, move := range append(caller.All("moved"), caller.All("removed")...) {
			if from := move.Attribute("from"); from != nil {
				spec.Deployer.Moved += from.Value.String() + "\n"
			}
		}
	}
	spec.Patches = resource.Arguments.Get("postrender").Texts()
	spec.IsPatched = len(spec.Patches) > 0
	for _, word := range spec.Patches {
		source.AddPatchFile(r.run.Reader.Snapshot, spec, r.run.Dir, word.String())
	}
	r.found.Releases = append(r.found.Releases, spec)

	name := "helm"
	if chosen := block.Attribute("provider"); chosen != nil {
		name = chosen.Value.Reference()
	}
	key := configurationOf(module, name)
	// Of two releases with an unknown count, each may be the other's alternative.
	if isSure && !resource.IsTemplate && key.block != nil && key.module.Parent == nil {
		spec.Cluster = fmt.Sprintln("Terraform", r.run.Dir, r.run.VarFiles, slices.Index(key.module.All("provider"), key.block))
	}
	r.uses[key] = use{r.uses[key].deploys || !resource.IsTemplate, r.uses[key].needsCluster || resource.NeedsCluster()}
}

func deployerOf(resource provider.Resource, label string) release.Deployer {
	if resource.IsTemplate {
		return release.Deployer{Tool: release.OtherTool, Label: label}
	}
	get := resource.Arguments.Get
	deployer := release.Deployer{
		Label: label, IsAddress: true, Uninstalls: true, TakesOwnership: get("take_ownership").IsTrue(),
	}
	if get("skip_crds").IsTrue() {
		deployer.CRDs = release.SkipCRDs
	}
	return deployer
}

// configurationOf finds the block behind a provider's name in a module.
func configurationOf(module *eval.Module, name string) providerBlock {
	for ; module != nil; module = module.Parent {
		// A block with nothing but an alias is a placeholder for one that the caller passes.
		block := module.Block("provider", name)
		if module.Call == nil && block == nil {
			break
		}
		if block != nil && (module.Call == nil || len(block.Blocks) > 0 || block.Attribute("kubernetes") != nil) {
			return providerBlock{module, block}
		}
		if passed := module.Call.Attribute("providers"); passed != nil {
			if given := passed.Value.Object().Attribute(name); given != nil {
				name = given.Value.Reference()
			}
		}
	}
	return providerBlock{}
}

func (r *root) checkProviders() {
	if r.uses[providerBlock{}].needsCluster {
		r.found.Problems = append(r.found.Problems, provider.CheckDefaultConfiguration(r.versions["helm"], r.run.Getenv)...)
	}
	for _, module := range r.instances {
		for _, block := range module.Blocks {
			if !r.isProvider(block) {
				continue
			}
			used, isUsed := r.uses[providerBlock{module, block}]
			configuration := provider.Configuration{
				Block: block, Arguments: module.Scope().Block(block.Body), Versions: r.versions[block.Label(0)],
				Run: r.run, Deploys: used.deploys, Offline: isUsed && !used.needsCluster,
			}
			if configuration.Conceal(); !r.run.IsExhausted() {
				r.found.Problems = append(r.found.Problems, configuration.Check()...)
			}
		}
	}
}
