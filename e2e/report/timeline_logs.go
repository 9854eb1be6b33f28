package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// logRecord has the keys of a controller-runtime log line that say most.
type logRecord struct {
	Level, Msg, Name, Cause, Reason, Method, Target, Error string
}

// logEvents shortens a line of JSON to its message and its object. The event's body has the whole line.
func logEvents(h *history.History) []Event {
	events := make([]Event, len(h.Logs))
	for i, line := range h.Logs {
		var record logRecord
		_ = json.Unmarshal([]byte(line.Text), &record) // any other line is shown as it is
		words := slices.DeleteFunc([]string{record.Msg, record.Reason, record.Method, record.Target, record.Error}, func(word string) bool { return word == "" })
		events[i] = Event{
			Time: line.Time, Kind: LogEvent, Sender: line.Sender, Op: "log", Target: cmp.Or(record.Name, record.Cause),
			Detail: cmp.Or(strings.Join(words, " "), line.Text), Body: line.Text, Failed: record.Level == "error", routine: true,
		}
	}
	return events
}
