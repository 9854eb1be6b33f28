package plaintext_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

func TestALineKeepsWordsAndLosesWhatSteers(t *testing.T) {
	g := NewWithT(t)
	for _, ordinary := range []string{"Größe 温度 שלום", "می\u200cخواهم", "👩\u200d🔧", `C:\new`, "1\u00a0MiB"} {
		g.Expect(plaintext.Line(ordinary)).To(Equal(ordinary))
	}
	for _, steering := range []string{"\x00", "\b", "\r", "\x1b", "\x7f", "\u0085", "\u009b", "\x9b", "\u200f", "\u2028", "\u2029", "\u202e", "\u2066", "\U000e0041"} {
		g.Expect(plaintext.Line("a" + steering + "b")).To(Equal("a\ufffdb"))
	}
	g.Expect(plaintext.Line("a\tb\nPASS x")).To(Equal(`a b\nPASS x`))
}

func TestOnlyTheFirstLineOfABlockIsAtTheMargin(t *testing.T) {
	NewWithT(t).Expect(plaintext.Block("it printed:\n    a\x1b\nPASS x\n  ok\n")).To(Equal("it printed:\n    a\ufffd\n    PASS x\n      ok"))
}

func TestJSONIsEscapedAndMeansTheSame(t *testing.T) {
	const value = "é\n\x7f\u009b\u202e\U000e0041"
	g := NewWithT(t)
	var out strings.Builder
	g.Expect(plaintext.WriteJSON(&out, value, "")).To(Succeed())
	g.Expect(out.String()).To(Equal(`"é\n\u007f\u009b\u202e\udb40\udc41"` + "\n"))
	var decoded string
	g.Expect(json.Unmarshal([]byte(out.String()), &decoded)).To(Succeed())
	g.Expect(decoded).To(Equal(value))
}

func TestEscapingKeepsTheLayoutOfALog(t *testing.T) {
	const entry = "INFO\tclaimed\t{\"name\": \"é\u009b\u202e\"}\n"
	g := NewWithT(t)
	var out strings.Builder
	g.Expect(plaintext.Escaping(&out).Write([]byte(entry))).To(Equal(len(entry)))
	g.Expect(out.String()).To(Equal("INFO\tclaimed\t" + `{"name": "é\u009b\u202e"}` + "\n"))
}
