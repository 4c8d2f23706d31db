package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// An environment is one way to apply a root module: with some files of variables, or with none.
type environment struct {
	name     string
	varFiles []string
}

func isVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// environmentsOf returns one for each of a root's files of variables that Terraform does not load by itself.
func environmentsOf(
	repository *source.Repository, reader *config.Reader, dir string, candidates []string,
) []environment {
	plain := []environment{{varFiles: repository.VarFiles}}
	if len(candidates) == 0 || len(repository.VarFiles) > 0 {
		return plain
	}
	tree, _ := reader.Tree(dir)
	var files []string
	sets, setters, loadsOwn := map[string][]string{}, map[string]int{}, false
	for _, file := range candidates {
		name := strings.TrimSuffix(path.Base(file), ".json")
		if path.Dir(file) == dir && (name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")) {
			loadsOwn = true
			continue
		}
		body := reader.File(file)
		for _, attribute := range cmp.Or(body, &config.Body{}).Attributes {
			if tree != nil && tree.Block("variable", attribute.Name) != nil {
				sets[file] = append(sets[file], attribute.Name)
				setters[attribute.Name]++
			}
		}
		// A backend's settings are no variables. A file that does not parse is reported by its run.
		if body == nil || 2*len(sets[file]) > len(body.Attributes) {
			files = append(files, file)
		}
	}
	// A file such as common.tfvars sets what none of the environments does, and goes to each of them.
	hasRival := func(file string) bool {
		return sets[file] == nil || slices.ContainsFunc(sets[file], func(name string) bool { return setters[name] > 1 })
	}
	var shared []string
	if slices.ContainsFunc(files, func(file string) bool { return sets[file] != nil && hasRival(file) }) {
		shared = slices.DeleteFunc(slices.Clone(files), hasRival)
	}
	var all []environment
	for _, file := range files {
		if !slices.Contains(shared, file) {
			all = append(all, environment{nameOf(file), append(slices.Clip(shared), file)})
		}
	}
	if len(all) == 0 || len(all) == 1 && loadsOwn {
		return append(plain, all...)
	}
	return all
}

// nameOf returns the prod of envs/prod.tfvars, and of envs/prod/terraform.tfvars.
func nameOf(varFile string) string {
	name, _, _ := strings.Cut(path.Base(varFile), ".")
	if name == "terraform" || name == "" {
		return path.Base(path.Dir(varFile))
	}
	return name
}

// varFilesByRoot gives each file of variables to the module around it, or else to the roots that lie nearest.
func varFilesByRoot(repository *source.Repository, folders map[string]*folder, roots []string) map[string][]string {
	byRoot := map[string][]string{}
	for _, file := range repository.Files {
		if !isVarFile(file) || config.IsDownloaded(file) {
			continue
		}
		owners, nearest := []string{}, 0
		for dir := range folders {
			nearness := 2 * chart.Nearness(repository.FromRoot(dir), repository.FromRoot(path.Dir(file)))
			if workspace.Within(file, dir) {
				nearness++
			}
			if nearness > nearest {
				owners, nearest = nil, nearness
			}
			if nearness == nearest && slices.Contains(roots, dir) {
				owners = append(owners, dir)
			}
		}
		for _, dir := range owners {
			byRoot[dir] = append(byRoot[dir], file)
		}
	}
	return byRoot
}
