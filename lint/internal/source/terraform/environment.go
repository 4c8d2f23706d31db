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
	isContested := func(name string) bool { return setters[name] > 1 }
	hasRival := func(file string) bool {
		return sets[file] == nil || hasNamesake(file, files) || slices.ContainsFunc(sets[file], isContested)
	}
	var shared []string
	if slices.ContainsFunc(files, func(file string) bool { return sets[file] != nil && hasRival(file) }) {
		shared = slices.DeleteFunc(slices.Clone(files), hasRival)
	}
	all := joinByFolder(slices.DeleteFunc(files, func(f string) bool { return slices.Contains(shared, f) }), shared, sets)
	if len(all) == 0 || len(all) == 1 && loadsOwn {
		return append(plain, all...)
	}
	return all
}

// joinByFolder makes an environment of each file and the shared ones. But prod/common.tfvars
// and prod/web.tfvars are the one environment prod, if they share no variable and dev/ has such files too.
func joinByFolder(files, shared []string, sets map[string][]string) (all []environment) {
	for _, file := range files {
		isApart := func(other string) bool {
			return path.Dir(other) != path.Dir(file) ||
				slices.ContainsFunc(sets[other], func(name string) bool { return slices.Contains(sets[file], name) })
		}
		fits := func(e environment) bool { return !slices.ContainsFunc(e.varFiles[len(shared):], isApart) }
		if i := slices.IndexFunc(all, fits); i >= 0 && hasNamesake(file, files) {
			all[i] = environment{path.Base(path.Dir(file)), append(all[i].varFiles, file)}
		} else {
			all = append(all, environment{nameOf(file), append(slices.Clip(shared), file)})
		}
	}
	return all
}

func hasNamesake(file string, files []string) bool {
	return slices.ContainsFunc(files, func(f string) bool { return f != file && path.Base(f) == path.Base(file) })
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
// Among those, web/ alone gets a file with its name, such as vars/prod/web.tfvars.
func varFilesByRoot(repository *source.Repository, folders map[string]*folder, roots []string) map[string][]string {
	byRoot := map[string][]string{}
	for _, file := range repository.Files {
		if !isVarFile(file) || config.IsDownloaded(file) {
			continue
		}
		owners, nearest := []string{}, 0
		for dir, f := range folders {
			if !f.isApplied && !slices.Contains(roots, dir) {
				continue
			}
			nearness := 4 * chart.Nearness(repository.FromRoot(dir), repository.FromRoot(path.Dir(file)))
			if workspace.Within(file, dir) {
				nearness += 2
			} else if path.Base(dir) == nameOf(file) {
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
