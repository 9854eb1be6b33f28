package scenario

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// lintEdit leaves the fields of a refused edit to the API server, since they may be wrong on purpose.
func (l *linter) lintEdit(edit *Edit, line int, refused bool) {
	switch set := cmp.Or(edit.Label, edit.Annotate); {
	case edit.RawApply != nil:
		l.lintApply(edit, refused)
	case edit.Patch != nil:
		patch := edit.Patch
		refs := []ObjectRef{patch.Object}
		if kind, known := l.lintTargets(patch.Position, "patch", refs, &patch.Selection); l.require(patch.Position, "patch", "merge") && known {
			patch.Object, patch.Merge = refs[0], l.convertMap(patch.RawMerge, patch.LineOf("merge"), "merge", l.catalog.shapeOf(kind.GroupVersionKind()), refused)
		}
	case set != nil:
		l.lintTargets(set.Position, "the step", set.Objects, &set.Selection)
		if l.require(set.Position, "the step", "set") && len(set.Set) == 0 {
			l.file.Problemf(set.LineOf("set"), "set is empty")
		}
	case edit.Move != nil:
		l.lintMove(edit.Move)
	case edit.Delete != nil:
		l.lintTargets(edit.Delete.Position, "delete", edit.Delete.Objects, &edit.Delete.Selection)
	default:
		l.file.Problemf(line, "the edit is empty")
	}
}

// lintTargets resolves the objects of an edit, by name or by selection, and returns the kind of the first.
func (l *linter) lintTargets(at yamlfile.Position, what string, refs []ObjectRef, selection *Selection) (kind Kind, known bool) {
	switch key := l.exactlyOne(at, what, "object", "objects"); {
	case key == "object":
		l.forbid(at, "beside object; use objects", "selector")
		if l.resolveObjects(at.LineOf(key), refs) && len(refs) > 0 {
			return refs[0].Kind, true
		}
	case key == "objects" && selection.Kind == nil:
		l.file.Problemf(at.LineOf(key), "objects needs a kind")
	case key == "objects":
		if _, err := labels.Parse(selection.Selector); err != nil {
			l.file.Problemf(at.LineOf("selector"), "selector: %s", err)
		} else if at.Has("selector") && strings.TrimSpace(selection.Selector) == "" {
			l.file.Problemf(at.LineOf("selector"), "selector is empty; leave it out to pick every %s", selection.Kind.Name)
		}
		known = l.resolveKind(at.LineOf(key), selection.Kind)
		return *selection.Kind, known
	}
	return Kind{}, false
}

func (l *linter) lintApply(edit *Edit, refused bool) {
	items := yamlfile.Items(edit.RawApply)
	if len(items) == 0 {
		l.file.Problemf(edit.RawApply.Line, "apply is empty")
	}
	for _, item := range items {
		if item.Kind == yaml.ScalarNode {
			edit.Apply = append(edit.Apply, l.readManifest(item.Line, beside(l.paths, item.Value), refused)...)
		} else {
			edit.Apply = append(edit.Apply, l.convertObject(l.file, item, refused))
		}
	}
}

func (l *linter) readManifest(line int, path string, refused bool) (objects []unstructured.Unstructured) {
	manifest, err := l.readCompanion(path)
	if err != nil {
		l.reportEach(line, err)
		return nil
	}
	if len(manifest.Documents) == 0 {
		l.file.Problemf(line, "%s holds no object", path)
	}
	for _, document := range manifest.Documents {
		document, filled := fillAll(manifest, document, l.stepVariables...)
		if !filled {
			continue
		}
		l.checkPlaceholders(manifest, document)
		for _, object := range yamlfile.Items(cmp.Or(yamlfile.Lookup(document, "items"), document)) {
			objects = append(objects, l.convertObject(manifest, object, refused))
		}
	}
	l.file.Adopt(manifest.Problems()...)
	return objects
}

func (l *linter) convertObject(file *yamlfile.File, n *yaml.Node, refused bool) unstructured.Unstructured {
	apiVersion, kind := yamlfile.Lookup(n, "apiVersion"), yamlfile.Lookup(n, "kind")
	if apiVersion == nil || kind == nil || yamlfile.Lookup(yamlfile.Lookup(n, "metadata"), "name") == nil {
		file.Problemf(n.Line, "an object needs apiVersion, kind and metadata.name")
		return unstructured.Unstructured{}
	}
	gvk := schema.FromAPIVersionAndKind(apiVersion.Value, kind.Value)
	objectShape := l.catalog.shapeOf(gvk)
	if objectShape == nil && !refused {
		if known, ok := l.catalog.kinds[kind.Value]; ok {
			file.Problemf(apiVersion.Line, "the apiVersion of %s is %s", kind.Value, known.Resource.GroupVersion())
		} else {
			file.Problemf(kind.Line, "%s", yamlfile.Unknown("kind", kind.Value, l.catalog.names()))
		}
	}
	object, _ := objectShape.convert(n, reportTo(file, refused)).(map[string]any)
	return unstructured.Unstructured{Object: object}
}

// convertMap converts the value of a key that must hold a map with something in it.
func (l *linter) convertMap(n *yaml.Node, line int, key string, s *shape, lenient bool) map[string]any {
	if n == nil || n.Kind != yaml.MappingNode || len(n.Content) == 0 {
		l.file.Problemf(line, "%s needs a map with at least one key", key)
		return nil
	}
	values, _ := s.convert(n, reportTo(l.file, lenient)).(map[string]any)
	return values
}

func reportTo(file *yamlfile.File, lenient bool) reportFunc {
	if lenient {
		return ignoreProblems
	}
	return file.Problemf
}

func ignoreProblems(int, string, ...any) {}

func (l *linter) resolveKind(line int, kind *Kind) bool {
	// An empty name has been reported while decoding.
	if kind.Name == "" || !l.checkChoice(line, "kind", kind.Name, l.catalog.names()...) {
		return false
	}
	*kind = l.catalog.kinds[kind.Name]
	return true
}

func (l *linter) resolveObject(line int, ref *ObjectRef) bool {
	if !l.resolveKind(line, &ref.Kind) {
		return false
	}
	if ref.Kind.Namespaced && ref.Namespace == "" {
		l.file.Problemf(line, "a %s has a namespace; write %s/default/%s", ref.Kind.Name, ref.Kind.Name, ref.Name)
	} else if !ref.Kind.Namespaced && ref.Namespace != "" {
		l.file.Problemf(line, "a %s has no namespace; write %s/%s", ref.Kind.Name, ref.Kind.Name, ref.Name)
	}
	return true
}

func (l *linter) resolveObjects(line int, refs []ObjectRef) (known bool) {
	known = true
	for i := range refs {
		known = l.resolveObject(line, &refs[i]) && known
	}
	return known
}
