package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyTheGeneratedPartsOfAPageChange(t *testing.T) {
	g := NewWithT(t)
	filled, err := fill("before\n<!-- generated: keys Instance -->\nstale\n<!-- end -->\nafter\n")
	g.Expect(filled, err).To(And(HavePrefix("before\n"), HaveSuffix("after\n"), ContainSubstring("| `watchFilter` |"), Not(ContainSubstring("stale"))))
	g.Expect(fill(filled)).To(Equal(filled))

	_, err = fill("<!-- generated: quirks -->\nmy text\n<!-- generated: quirks -->\n<!-- end -->")
	g.Expect(err).To(MatchError(ContainSubstring("lacks its <!-- end -->")))
	_, err = fill("<!-- generated: quirk -->\n<!-- end -->")
	g.Expect(err).To(MatchError(`there is no source "quirk"`))
}

func TestEveryLinkBetweenPagesLeadsSomewhere(t *testing.T) {
	g := NewWithT(t)
	pages, err := filepath.Glob("../../docs/*.md")
	g.Expect(pages, err).NotTo(BeEmpty())
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		g.Expect(err).NotTo(HaveOccurred())
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			g.Expect(target).To(BeAnExistingFile(), "in %s", page)
			if match[2] != "" {
				g.Expect(anchors(g, target)).To(ContainElement(match[2]), "%s in %s", match[0], page)
			}
		}
	}
}

func anchors(g Gomega, page string) (found []string) {
	text, err := os.ReadFile(page)
	g.Expect(err).NotTo(HaveOccurred())
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(string(text), -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		found = append(found, strings.ReplaceAll(words, " ", "-"))
	}
	return found
}
