package report

import (
	"bytes"
	"encoding/xml"

	"github.com/helmvet/helmvet/cmd/internal/display"
)

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// printJUnit prints a test case for each finding, which fails if the finding
// fails the run.
func printJUnit(out *bytes.Buffer, r *Report) {
	suite := junitSuite{Name: "helmvet"}
	for _, f := range r.shown() {
		at := r.Repository.locate(f.Location)
		test := junitCase{Name: headline(f, false), Class: "helmvet." + f.Rule, File: display.Line(at.File), Line: at.Line}
		if text := Explain(f, r.hasSeveralReleases()); r.failsOn(f) {
			test.Failure = &junitFailure{Message: display.Line(f.Message), Type: string(f.Severity), Text: text}
			suite.Failures++
		} else {
			test.Output = text
		}
		suite.Cases = append(suite.Cases, test)
	}
	if len(suite.Cases) == 0 {
		// Some services take a report without tests for a broken one.
		suite.Cases = []junitCase{{Name: "no errors or warnings", Class: "helmvet"}}
	}
	suite.Tests = len(suite.Cases)

	encoded, err := xml.MarshalIndent(junitReport{Suite: suite}, "", "  ")
	if err != nil {
		panic(err) // The report holds only strings and integers.
	}
	out.WriteString(xml.Header + string(encoded) + "\n")
}
