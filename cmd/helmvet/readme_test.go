package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

// The README's first example must print what the README shows.
func TestReadmeExample(t *testing.T) {
	t.Chdir("../..")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(strings.ReplaceAll(string(readme), "\r\n", "\n"), "```")
	commands := strings.Split(strings.TrimSpace(blocks[1]), "\n")
	words, err := shell.Fields(commands[len(commands)-1], nil)
	if err != nil {
		t.Fatal(err)
	}

	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	got, _ := command.CombinedOutput()
	if code := command.ProcessState.ExitCode(); code != 1 {
		t.Errorf("exit code %d, want 1", code)
	}
	if want := strings.TrimPrefix(blocks[3], "text\n"); string(got) != want {
		t.Errorf("it prints\n%s\nand the README shows\n%s", got, want)
	}
}
