package yamlfile_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

type timing struct {
	Within time.Duration `yaml:"within"`
}

type entry struct {
	Name   string            `yaml:"name"`
	Count  int               `yaml:"count"`
	Live   *bool             `yaml:"live"`
	Tags   []string          `yaml:"tags"`
	Values map[string]string `yaml:"values"`
	Timing timing            `yaml:",inline"`
}

func decode[T any](text string) (T, error) {
	var result T
	file, err := yamlfile.Parse("f.yaml", []byte(text))
	if err != nil {
		return result, err
	}
	for _, document := range file.Documents {
		file.Decode(document, &result)
	}
	return result, file.Err()
}

const clean = `name: "2.10"
count: 3
live: true
tags: [é]
values: {power: "On", ready: "true"}
within: 2s
`

func TestVariantsGiveTheSameResult(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, mark).NewEncoder().String(clean)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		return text
	}
	want := entry{"2.10", 3, new(true), []string{"é"}, map[string]string{"power": "On", "ready": "true"}, timing{2 * time.Second}}
	for name, text := range map[string]string{
		"clean":             clean,
		"byte-order mark":   "\ufeff" + clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":            utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16, no mark":   utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"empty documents":   "---\n# nothing\n---\n" + clean + "---\n",
		"no quotes":         strings.ReplaceAll(clean, `"`, ""),
		"quoted number":     strings.Replace(clean, "3", `"3"`, 1),
		"one value as list": strings.Replace(clean, "[é]", "é", 1),
		"merge key":         strings.Replace(clean, "count: 3", "<<: {count: 3, within: 9s}", 1),
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(decode[entry](text)).To(Equal(want))
		})
	}
}

func TestProblemsNameThePlaceAndTheCause(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 9; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for text, want := range map[string]string{
		"name: a\nWithin: 2s":                    `f.yaml:2: unknown key "Within"; did you mean "within"?`,
		"zzz: 1":                                 `f.yaml:1: unknown key "zzz"; choose from count, live, name, tags, values, within`,
		"name: a\nname: b":                       `f.yaml:2: duplicate key "name" (first on line 1)`,
		"within: 5":                              `f.yaml:1: within: expected a duration such as 250ms, 30s or 2m, found "5"`,
		"count: 2.5":                             `f.yaml:1: count: expected a whole number, found "2.5"`,
		"count: 010":                             `f.yaml:1: count: expected a whole number, found "010"`,
		"live: maybe":                            `f.yaml:1: live: expected true or false, found "maybe"`,
		"name: [a]\nvalues: x":                   "f.yaml:1: name: expected text, found a list\nf.yaml:2: values: expected a map, found \"x\"",
		"values:\n\ta: b":                        "f.yaml:2: the line is indented with a tab",
		"values:\n\u00a0a: b":                    "f.yaml:2: the line is indented with a no-break space",
		"count: 1\nname: \xe9":                   "f.yaml:2: the text is neither UTF-8 nor UTF-16",
		"values: {a: ${bmc.a.ip}}":               "put a ${...} placeholder in quotes",
		"```yaml\nname: a":                       "f.yaml:1: the line is a Markdown code fence",
		"name:\u00a0a\ncount: 1":                 "f.yaml:1: a no-break space follows the colon",
		"tags: &a [*a]":                          "f.yaml:1: nested deeper than the limit",
		bomb:                                     "more than the limit of 500000 values",
		strings.Repeat("#", yamlfile.MaxBytes+1): "f.yaml:1: the file is larger than the limit of 4 MiB",
	} {
		t.Run(want, func(t *testing.T) {
			_, err := decode[entry](text)
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
		})
	}
}

func TestPositionKnowsTheLineOfEachKey(t *testing.T) {
	type located struct {
		yamlfile.Position
		First  string `yaml:"first"`
		Second string `yaml:"second"`
	}
	g := NewWithT(t)
	got, err := decode[located]("\nfirst: x\n\nsecond:")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect([]int{got.Line, got.LineOf("second"), got.LineOf("absent")}).To(Equal([]int{2, 4, 2}))
	g.Expect([]bool{got.Has("second"), got.Has("absent")}).To(Equal([]bool{true, false}))
}

func TestReadNamesAMissingFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent.yaml")
	_, err := yamlfile.Read(path)
	NewWithT(t).Expect(err).To(MatchError(path + ": no such file or directory"))
}
