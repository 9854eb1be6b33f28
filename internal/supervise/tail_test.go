package supervise_test

import (
	"bytes"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

func TestATailKnowsWhenEachLineWasComplete(t *testing.T) {
	g, at := NewWithT(t), func(second int64) time.Time { return time.Unix(second, 0) }
	var tail supervise.Tail
	g.Expect(tail.Lines(5)).To(BeEmpty())
	tail.AddAt(at(1), []byte("one\n\ntw"))
	tail.AddAt(at(2), []byte("o\nopen"))
	g.Expect(tail.Lines(5)).To(Equal([]supervise.Line{{Time: at(1), Text: "one"}, {Time: at(1), Text: ""}, {Time: at(2), Text: "two"}}))
	g.Expect(tail.Lines(1)).To(Equal([]supervise.Line{{Time: at(2), Text: "two"}}))

	tail.AddAt(at(3), append(bytes.Repeat([]byte("x"), supervise.TailBytes), "\nlast\n"...))
	g.Expect(tail.Lines(5)).To(HaveExactElements(HaveField("Time", at(3)), supervise.Line{Time: at(3), Text: "last"}))
}
