package service

import (
	"bytes"
	"encoding/xml"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// bindEntryPoints serves what a client may read before it logs in.
func (m *Model) bindEntryPoints() {
	root := m.at(m.root())
	root.public, root.polled = true, true
	m.declareFeatures(root.body)

	if versions := m.entryPoint("/redfish"); versions != nil {
		versions.body = document.Object{"v1": document.Root + "/"}
	}
	if services := m.entryPoint(document.Root + "/odata"); services != nil {
		services.body = m.serviceDocument()
	}
	if metadata := m.entryPoint(metadataURI); metadata != nil {
		text := sync.OnceValue(m.metadata)
		metadata.get = func(*call) *Response {
			return &Response{Status: http.StatusOK, Body: text(), mediaType: "application/xml"}
		}
	}
}

// entryPoint makes uri public. It returns a new resource to fill in, or nil if one was captured.
func (m *Model) entryPoint(uri string) *resource {
	if r := m.resources[document.Key(uri)]; r != nil && r.reply != nil {
		r.public = true
		return nil
	}
	r := m.add(uri)
	r.public = true
	return r
}

const featuresKey = "ProtocolFeaturesSupported"

// declareFeatures leaves the root's own list of queries, which the simulator then answers, but for those that it cannot.
func (m *Model) declareFeatures(root document.Object) {
	if !m.isCapture() && !has(root, featuresKey) {
		root[featuresKey] = protocolFeatures()
	}
	features := document.Get[document.Object](root, featuresKey)
	for name, value := range features {
		unanswered := name == "ExcerptQuery" || name == "IncludeOriginOfConditionQuery" || strings.HasPrefix(name, "Filter")
		if value == true && unanswered {
			features[name] = false
		}
	}
	deep := document.Get[document.Object](features, "DeepOperations")
	for name, value := range deep {
		if value == true {
			deep[name] = false
		}
	}
	if levels, _ := document.Integer(document.Get[any](features, "ExpandQuery", "MaxLevels")); levels > maxExpandLevels {
		set(features, maxExpandLevels, "ExpandQuery", "MaxLevels")
	}
}

const metadataURI = document.Root + "/$metadata"

func (m *Model) serviceDocument() document.Object {
	singleton := func(name, uri string) any { return document.Object{"name": name, "kind": "Singleton", "url": uri} }
	value := []any{singleton("Service", document.Root+"/")}
	for _, name := range slices.Sorted(maps.Keys(m.root())) {
		if uri := document.Target(m.root(), name); uri != "" {
			value = append(value, singleton(name, uri))
		}
	}
	if uri := document.Target(m.root(), "Links", "Sessions"); uri != "" {
		value = append(value, singleton("Sessions", uri))
	}
	return document.Object{"@odata.context": metadataURI, "value": value}
}

// metadata returns the CSDL document that refers to every schema in use.
func (m *Model) metadata() []byte {
	namespaces := map[string][]string{"RedfishExtensions": {"RedfishExtensions.v1_0_0"}, "Resource": {"Resource", "Resource.v1_0_0"}}
	for _, r := range slices.Concat(slices.Collect(maps.Values(m.resources)), slices.Collect(maps.Values(m.members))) {
		if namespace := schemaNamespace(r.body); namespace != "" {
			schema, _, _ := strings.Cut(namespace, ".")
			namespaces[schema] = append(namespaces[schema], schema, namespace)
		}
	}
	var text bytes.Buffer
	write := func(markup, value, more string) {
		text.WriteString(markup)
		_ = xml.EscapeText(&text, []byte(value)) // A buffer does not fail.
		text.WriteString(more)
	}
	text.WriteString(xml.Header + `<edmx:Edmx xmlns:edmx="http://docs.oasis-open.org/odata/ns/edmx" Version="4.0">` + "\n")
	for _, schema := range slices.Sorted(maps.Keys(namespaces)) {
		write(`  <edmx:Reference Uri="`, schemaSite+schema+"_v1.xml", "\">\n")
		for _, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces[schema]))) {
			end := "\"/>\n"
			if schema == "RedfishExtensions" {
				end = `" Alias="Redfish` + end
			}
			write(`    <edmx:Include Namespace="`, namespace, end)
		}
		text.WriteString("  </edmx:Reference>\n")
	}
	write(`  <edmx:DataServices>
    <Schema xmlns="http://docs.oasis-open.org/odata/ns/edm" Namespace="Service">
      <EntityContainer Name="Service" Extends="`, schemaNamespace(m.root()), `.ServiceContainer"/>
    </Schema>
  </edmx:DataServices>
</edmx:Edmx>
`)
	return text.Bytes()
}
