// Package yamlfile reads the YAML that people write by hand. It accepts the
// ways editors save a file, decodes strictly, and gathers every problem with
// its file and line.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Limits on one file. Past them it is refused.
const (
	MaxBytes = 4 << 20
	MaxDepth = 64
	// MaxNodes counts keys and values after aliases are expanded.
	MaxNodes = 500_000
)

// File is a parsed file and the problems found in it so far.
type File struct {
	Path string
	// Text is the file as UTF-8.
	Text string
	// Documents are the non-empty documents, with aliases and merge keys expanded.
	Documents []*yaml.Node

	problems Problems
}

// Read parses the file at path. An error is of type [Problems].
func Read(path string) (*File, error) {
	data, err := readBounded(path)
	if err != nil {
		var pathErr *fs.PathError
		if errors.As(err, &pathErr) {
			err = pathErr.Err
		}
		return nil, Problems{{Path: path, Message: err.Error()}}
	}
	return Parse(path, data)
}

func readBounded(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxBytes+1))
}

// Parse is [Read] for data in memory; path only labels the messages.
func Parse(path string, data []byte) (*File, error) {
	if len(data) > MaxBytes {
		return nil, Problems{{Path: path, Line: 1, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxBytes>>20)}}
	}
	text, problem := toUTF8(data)
	if problem != nil {
		problem.Path = path
		return nil, Problems{*problem}
	}
	file := &File{Path: path, Text: string(text)}
	expander := expander{file: file}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return file, nil
		} else if err != nil {
			return nil, Problems{syntaxProblem(path, text, err)}
		}
		root := expander.expand(document.Content[0], 0)
		if expander.overLimit {
			return nil, file.Err()
		}
		if !IsNull(root) {
			file.Documents = append(file.Documents, root)
		}
	}
}

// Problemf records a problem at a line.
func (f *File) Problemf(line int, format string, args ...any) {
	f.problems = append(f.problems, Problem{Path: f.Path, Line: line, Message: fmt.Sprintf(format, args...)})
}

// Adopt records problems that were found elsewhere, such as in a file that this one names.
func (f *File) Adopt(problems ...Problem) { f.problems = append(f.problems, problems...) }

// Problems returns the recorded problems, in the order of their files and lines.
func (f *File) Problems() Problems { return f.problems.sorted(f.Path) }

// Err returns the recorded problems as [Problems], in line order, or nil.
func (f *File) Err() error {
	if len(f.problems) == 0 {
		return nil
	}
	return f.Problems()
}

// IsNull reports whether a node is YAML's null, which includes a key with no value.
func IsNull(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}

var parserMessage = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func syntaxProblem(path string, text []byte, err error) Problem {
	problem := Problem{Path: path, Line: 1, Message: err.Error()}
	if match := parserMessage.FindStringSubmatch(problem.Message); match != nil {
		problem.Message = problem.Message[len(match[0]):]
		if line, err := strconv.Atoi(match[1]); err == nil {
			problem.Line = line
		}
	}
	problem.Message = "invalid YAML: " + problem.Message

	// The parser's own words hide the common causes, which lie on its line or next to it.
	lines := strings.Split(string(text), "\n")
	for _, number := range []int{problem.Line, problem.Line + 1, problem.Line - 1} {
		if number < 1 || number > len(lines) {
			continue
		}
		if cause := commonCause(lines[number-1], problem.Message); cause != "" {
			return Problem{Path: path, Line: number, Message: cause}
		}
	}
	return problem
}

func commonCause(line, parserSays string) string {
	switch {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "the line is indented with a tab; YAML allows only spaces"
	case strings.HasPrefix(line, "```"):
		return "the line is a Markdown code fence; remove it"
	case strings.Contains(line, ":\u00a0"):
		return "a no-break space follows the colon; use an ordinary space"
	case strings.Contains(line, "${") && strings.Contains(parserSays, "expected ','"):
		return parserSays + "; inside {...} or [...], put a ${...} placeholder in quotes"
	}
	return ""
}
