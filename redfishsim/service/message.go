package service

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// message is an entry of the Base registry, with the status that it causes.
type message struct {
	status int
	key    string
	text   string
	args   []string
	// property is the path of the property that it is about.
	property string
}

// newMessage fills format with args, which clients also get one by one.
func newMessage(status int, key, format string, args ...string) *message {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg
	}
	return &message{status: status, key: key, text: fmt.Sprintf(format, values...), args: args}
}

func badRequest(key, format string, args ...string) *message {
	return newMessage(http.StatusBadRequest, key, format, args...)
}

func (m *message) about(property string) *message {
	m.property = property
	return m
}

// because adds the reason, which the standard arguments have no room for.
func (m *message) because(reason string) *message {
	m.text = strings.TrimSuffix(m.text, ".") + ": " + reason + "."
	return m
}

// extendedInfo is the wire form of a message.
type extendedInfo struct {
	Type              string   `json:"@odata.type,omitempty"`
	MessageID         string   `json:"MessageId"`
	Message           string   `json:",omitempty"`
	MessageArgs       []string `json:"MessageArgs,omitzero"`
	RelatedProperties []string `json:",omitempty"`
	Severity          string   `json:",omitempty"`
	MessageSeverity   string   `json:",omitempty"`
}

func (m *Model) extendedInfo(messages ...*message) []extendedInfo {
	infos := make([]extendedInfo, len(messages))
	for i, message := range messages {
		info := extendedInfo{
			MessageID:   m.profile.Protocol.BaseRegistry + "." + message.key,
			MessageArgs: append([]string{}, message.args...),
		}
		if !m.profile.Protocol.TerseErrors {
			info.Type, info.Message = "#Message.v1_1_2.Message", message.text
			info.Severity = severity(message.status)
			info.MessageSeverity = info.Severity
			if message.property != "" {
				info.RelatedProperties = []string{"#/" + message.property}
			}
		} else if message.status < http.StatusBadRequest && len(message.args) == 0 {
			info.MessageArgs = nil // an iLO's Success has only its id, and clients count on that
		}
		infos[i] = info
	}
	return infos
}

func severity(status int) string {
	switch {
	case status < http.StatusBadRequest:
		return "OK"
	case status == http.StatusBadRequest:
		return "Warning"
	}
	return "Critical"
}

// refusal returns an error response, with the status of the first message.
func (m *Model) refusal(messages ...*message) *Response {
	infos := m.extendedInfo(messages...)
	code, text := infos[0].MessageID, messages[0].text
	if len(messages) > 1 {
		code = m.profile.Protocol.BaseRegistry + ".GeneralError"
	}
	if len(messages) > 1 || m.profile.Protocol.TerseErrors {
		text = "See @Message.ExtendedInfo."
	}
	return &Response{Status: messages[0].status, Body: encode(document.Object{"error": document.Object{
		"code": cmp.Or(m.profile.Protocol.ErrorCode, code), "message": text, "@Message.ExtendedInfo": infos,
	}})}
}

func (c *call) refuse(messages ...*message) *Response { return c.model().refusal(messages...) }

// show words a value from a request for a message about the property name.
func (m *Model) show(name string, value any) string {
	const most = 100
	text, isText := value.(string)
	switch value.(type) {
	case document.Object, []any:
		return "(a structure)" // It may hold a secret at any depth.
	}
	if m.isSecret(name) {
		return redacted
	}
	if !isText {
		text = string(encode(value))
	}
	if text = redactURL(text); len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "..."
	}
	return text
}
