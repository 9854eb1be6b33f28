package rawjson_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
)

// FuzzTextAgreesWithTheDecoder checks each function against the same work on decoded JSON.
func FuzzTextAgreesWithTheDecoder(f *testing.F) {
	for _, seed := range []string{
		`{}`, `{"a": 1, "b": [{"c": "x"}, "y", [], {}], "d": null}`, `{"\"}": "\\", "e\u0041": "],{\":"}`, `{"": {"": ""}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g := NewWithT(t)
		want, err := document.Decode(data)
		var compact bytes.Buffer
		if err != nil || !utf8.Valid(data) || json.Compact(&compact, data) != nil {
			t.Skip()
		}
		properties := map[string]json.RawMessage{}
		for name, value := range rawjson.Properties(compact.Bytes()) {
			properties[name] = value
		}
		joined, err := json.Marshal(properties)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(document.Decode(joined)).To(Equal(want))

		rewritten := rawjson.Rewrite(compact.Bytes(), func(s rawjson.String) []byte {
			if s.IsName {
				return nil
			}
			return rawjson.Quote(s.Property() + "=" + s.Text)
		})
		g.Expect(document.Decode(rewritten)).To(Equal(document.Rewrite(want, func(name string, value any) (any, bool) {
			text, isText := value.(string)
			return name + "=" + text, isText
		})))
	})
}

func TestMeasureIgnoresWhatIsInStrings(t *testing.T) {
	values, depth := rawjson.Measure([]byte(`{"a":[1,"[,{\"",{"b":2}]}`))

	NewWithT(t).Expect([]int{values, depth}).To(Equal([]int{6, 3}))
}
