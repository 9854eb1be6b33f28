package apiproxy

import (
	"fmt"
	"io"
	"iter"
	"mime"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"
)

// eventCodec reads and writes the events of a watch. It leaves the objects in them as bytes.
type eventCodec struct{ format runtime.SerializerInfo }

func newEventCodec(contentType string) (eventCodec, error) {
	mediaType, _, _ := mime.ParseMediaType(contentType) // one that does not parse is unknown below
	format, known := runtime.SerializerInfoForMediaType(scheme.Codecs.SupportedMediaTypes(), mediaType)
	if !known || format.StreamSerializer == nil {
		return eventCodec{}, fmt.Errorf("a watch came as %q, which is neither JSON nor protobuf", contentType)
	}
	return eventCodec{format}, nil
}

// events ends with the stream, however that ends: the client resumes from the last event that it got.
func (c eventCodec) events(in io.ReadCloser) iter.Seq[*metav1.WatchEvent] {
	decoder := streaming.NewDecoder(c.format.StreamSerializer.NewFrameReader(in), c.format.StreamSerializer.Serializer)
	return func(yield func(*metav1.WatchEvent) bool) {
		for {
			event := &metav1.WatchEvent{}
			if _, _, err := decoder.Decode(nil, event); err != nil || !yield(event) {
				return
			}
		}
	}
}

func (c eventCodec) write(out io.Writer, event *metav1.WatchEvent) error {
	return c.format.StreamSerializer.Encode(event, c.format.StreamSerializer.NewFrameWriter(out))
}

// writeExpired writes the event with which the API server ends a watch that has fallen behind its history.
func (c eventCodec) writeExpired(out io.Writer) error {
	status, err := runtime.Encode(c.format.Serializer, statusOf(apierrors.NewResourceExpired("too old resource version")))
	if err != nil {
		return err
	}
	return c.write(out, &metav1.WatchEvent{Type: string(watch.Error), Object: runtime.RawExtension{Raw: status}})
}
