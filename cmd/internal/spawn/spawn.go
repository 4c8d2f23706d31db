// Package spawn starts a second copy of this program, to do the checking.
//
// Initialising Helm's and Kubernetes' packages takes a good part of a short
// run, and both processes have to do it. So that they do it side by side, the
// child is started while this package is initialised. That happens before
// those packages as long as this one imports nothing but os and what os does.
package spawn

import "os"

// childArgument is the first argument of a child.
const childArgument = "__worker"

// IsChild reports whether a program's arguments are those of a child.
func IsChild(args []string) bool { return len(args) == 1 && args[0] == childArgument }

// A Child is a running process, and the near ends of its standard streams.
type Child struct {
	*os.Process
	Stdin, Stdout, Stderr *os.File
}

// early is the child that was started ahead of need, if any. One that is never
// used ends with its parent, like any other.
var early *Child

// ballast keeps the collector from running while the parent is initialised,
// which would take the child's core. It is never touched, so it takes no memory.
// Package debug, which could say so outright, is itself initialised too late.
var ballast []byte //nolint:unused // Being there is its use.

// About what each process allocates before it first collects garbage.
const (
	parentHeap = 16 << 20
	childHeap  = 288 << 20
)

func init() {
	if len(os.Args) < 2 {
		return
	}
	switch os.Args[1] {
	case childArgument:
		useHugePages(childHeap)
	case "lint", "trace", "list", "values", "render", "changes":
		early, _ = start() // Start tries again, and reports the error.
		ballast = make([]byte, parentHeap)
		useHugePages(parentHeap)
	}
}

// Start returns a new child. It is not safe for concurrent use.
func Start() (*Child, error) {
	if child := early; child != nil {
		early = nil
		return child, nil
	}
	return start()
}

func start() (*Child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var readers, writers [3]*os.File
	for i := range readers {
		if readers[i], writers[i], err = os.Pipe(); err != nil {
			closeAll(append(readers[:i], writers[:i]...)...)
			return nil, err
		}
	}
	child := &Child{Stdin: writers[0], Stdout: readers[1], Stderr: readers[2]}
	farEnds := []*os.File{readers[0], writers[1], writers[2]}
	defer closeAll(farEnds...)

	// The collector has nothing to free during initialisation, and afterwards the
	// child paces it with a memory limit. Of two settings, the first counts.
	environment := append([]string{"GOGC=off"}, os.Environ()...)
	child.Process, err = os.StartProcess(program, []string{os.Args[0], childArgument},
		&os.ProcAttr{Files: farEnds, Env: environment})
	if err != nil {
		child.ClosePipes()
		return nil, err
	}
	return child, nil
}

// ClosePipes closes the near ends of the child's streams.
func (c *Child) ClosePipes() { closeAll(c.Stdin, c.Stdout, c.Stderr) }

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}
