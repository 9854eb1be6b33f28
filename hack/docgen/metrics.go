package main

import (
	"errors"
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

const metricsPackage, metricPrefix = "operator/internal/metrics", "metal_"

type metric struct {
	name, kind, help string
	labels           []string
}

// metrics lists the operator's own metrics. Every string with their prefix must be the name of one that has a help text,
// so that a new way of declaring a metric cannot leave it out.
func metrics(page *markdown, _ []string) error {
	paths, err := filepath.Glob(metricsPackage + "/*.go")
	byName := map[string]metric{}
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			err = errors.Join(err, readMetrics(path, byName))
		}
	}
	if len(byName) == 0 {
		err = errors.Join(err, errors.New(metricsPackage+" has no metrics"))
	}
	page.table("Metric", "Type", "Labels", "Meaning")
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		m := byName[name]
		if m.help == "" {
			err = errors.Join(err, fmt.Errorf("the metric %s needs a help text, in a form that hack/docgen/metrics.go reads", name))
		}
		page.row(code(name), m.kind, strings.Join(m.labels, ", "), m.help)
	}
	return err
}

func readMetrics(path string, byName map[string]metric) error {
	file, err := parseGo(path)
	if err != nil {
		return err
	}
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.CallExpr); ok {
			if m := declaredBy(call); m.name != "" {
				byName[m.name] = m
			}
		} else if name := stringOf(node); strings.HasPrefix(name, metricPrefix) && byName[name].name == "" {
			byName[name] = metric{name: name}
		}
	}
	return nil
}

// declaredBy returns the metric that a call declares, or one without a name.
func declaredBy(call *ast.CallExpr) metric {
	// The package's collector sends only gauges, and counter is its own helper.
	kind := map[string]string{"NewDesc": "gauge", "counter": "counter"}[nameOf(call.Fun)]
	if kind != "" && len(call.Args) >= 2 {
		return metric{name: stringOf(call.Args[0]), kind: kind, help: stringOf(call.Args[1]), labels: labelsIn(call.Args[2:]...)}
	}
	if len(call.Args) == 0 {
		return metric{}
	}
	options, ok := call.Args[0].(*ast.CompositeLit)
	if !ok || !strings.HasSuffix(nameOf(options.Type), "Opts") {
		return metric{}
	}
	fields := map[string]ast.Expr{}
	for _, element := range options.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			fields[nameOf(pair.Key)] = pair.Value
		}
	}
	return metric{
		name:   stringOf(fields["Name"]),
		kind:   strings.ToLower(strings.TrimSuffix(nameOf(options.Type), "Opts")),
		help:   stringOf(fields["Help"]),
		labels: append(labelsIn(call.Args[1:]...), labelsIn(fields["ConstLabels"])...),
	}
}

// labelsIn returns, as code, the names in strings, in lists of strings and in the keys of maps.
func labelsIn(expressions ...ast.Expr) (labels []string) {
	for _, expression := range expressions {
		switch e := expression.(type) {
		case *ast.BasicLit:
			labels = append(labels, code(stringOf(e)))
		case *ast.KeyValueExpr:
			labels = append(labels, labelsIn(e.Key)...)
		case *ast.CompositeLit:
			labels = append(labels, labelsIn(e.Elts...)...)
		}
	}
	return labels
}
