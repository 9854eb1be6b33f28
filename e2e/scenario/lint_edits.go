package scenario

import (
	"cmp"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
		if l.require(patch.Position, "patch", "object", "merge") && l.resolveObject(patch.LineOf("object"), &patch.Object) {
			patch.Merge = l.convertMap(patch.RawMerge, patch.LineOf("merge"), "merge", l.catalog.shapeOf(patch.Object.Kind.GroupVersionKind()), refused)
		}
	case set != nil:
		if l.require(set.Position, "the step", "object", "set") {
			l.resolveObjects(set.LineOf("object"), set.Objects)
			if len(set.Set) == 0 {
				l.file.Problemf(set.LineOf("set"), "set is empty")
			}
		}
	case edit.Move != nil:
		l.lintMove(edit.Move)
	case edit.Delete != nil:
		if l.require(edit.Delete.Position, "delete", "object") {
			l.resolveObjects(edit.Delete.LineOf("object"), edit.Delete.Objects)
		}
	default:
		l.file.Problemf(line, "the edit is empty")
	}
}

func (l *linter) lintApply(edit *Edit, refused bool) {
	items := yamlfile.Items(edit.RawApply)
	if len(items) == 0 {
		l.file.Problemf(edit.RawApply.Line, "apply is empty")
	}
	for _, item := range items {
		if item.Kind != yaml.ScalarNode {
			edit.Apply = append(edit.Apply, l.convertObject(l.file, item, refused))
			continue
		}
		path := l.besideScenario(item.Value)
		l.companions[path] = true
		manifest, err := l.read(path)
		if err != nil {
			l.reportEach(item.Line, err)
			continue
		}
		l.manifestFiles = append(l.manifestFiles, manifest)
		if len(manifest.Documents) == 0 {
			l.file.Problemf(item.Line, "%s holds no object", path)
		}
		for _, document := range manifest.Documents {
			document, filled := l.combination.fill(manifest, document)
			if !filled {
				continue
			}
			l.checkPlaceholders(manifest, document)
			for _, object := range yamlfile.Items(cmp.Or(yamlfile.Lookup(document, "items"), document)) {
				edit.Apply = append(edit.Apply, l.convertObject(manifest, object, refused))
			}
		}
	}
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

func (l *linter) resolveObjects(line int, refs []ObjectRef) {
	for i := range refs {
		l.resolveObject(line, &refs[i])
	}
}
