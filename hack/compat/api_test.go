package compat_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const module = "github.com/bmclab-dev/bmclab"

func TestTheGoAPIHasNoIncompatibleChange(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		g, dir := NewWithT(t), t.TempDir()
		apidiff, exported := filepath.Join(dir, "apidiff"), filepath.Join(dir, "old.api")
		g.Expect(output(inModule(now.path("hack/tools"), "go", "build", "-o", apidiff, "golang.org/x/exp/cmd/apidiff"))).Error().To(Succeed())
		g.Expect(output(inModule(old.root, apidiff, "-m", "-w", exported, module))).Error().To(Succeed())
		report, err := output(inModule(now.root, apidiff, "-m", "-incompatible", exported, module))
		g.Expect(err).NotTo(HaveOccurred())

		// apidiff leaves out internal packages by itself. Programs cannot be imported either.
		inProgram := regexp.MustCompile(`^- (\.|package ` + module + `)/(hack|\w+/cmd)/`)
		expectNone(t, "apidiff", slices.DeleteFunc(strings.Split(string(report), "\n"), func(line string) bool {
			return line == "" || inProgram.MatchString(line)
		}))
	})
}

func TestTheCRDsOnlyWiden(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		for _, path := range old.glob(t, crdDir+"/*_*.yaml") {
			name := filepath.Join(crdDir, filepath.Base(path))
			expectNone(t, name, narrowed(parse(t, old.read(t, name)), parse(t, now.read(t, name))))
		}
	})
}

func TestTheKustomizeFoldersAreStillThere(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		for _, path := range slices.Concat(old.glob(t, "operator/*/*/kustomization.yaml"), old.glob(t, "redfishsim/*/kustomization.yaml")) {
			NewWithT(t).Expect(os.Stat(now.path(strings.TrimPrefix(path, old.root)))).Error().To(Succeed())
		}
	})
}
