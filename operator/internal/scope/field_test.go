package scope_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

func TestListByFieldGivesTheSameWhetherOrNotTheAPIServerKnowsTheField(t *testing.T) {
	g := NewWithT(t)
	for _, s := range [][3]string{{"wanted", "fields", "a"}, {"other-type", "fields", "b"}, {"foreign", "other", "a"}} {
		secret := &corev1.Secret{ObjectMeta: configMap(s[0], s[1]).ObjectMeta, Type: corev1.SecretType(s[2])}
		g.Expect(admin.Create(t.Context(), secret)).To(Succeed())
	}
	_, scoped := startManager(t, newScope(t, "fields"))
	for path, wantSifted := range map[string]int{"type": 0, "not.selectable": 2} {
		var sifted int
		field := scope.Field{Path: path, Of: func(object client.Object) string {
			sifted++
			return string(object.(*corev1.Secret).Type)
		}}
		var list corev1.SecretList
		g.Expect(scoped.Live.ListByField(t.Context(), &list, field, "a")).To(Succeed())
		g.Expect(list.Items).To(HaveExactElements(HaveField("Name", "wanted")), path)
		g.Expect(sifted).To(Equal(wantSifted), path)
	}
}
