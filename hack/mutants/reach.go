package main

import (
	"go/ast"
	"go/token"
	"slices"
)

// reachPoint returns a place in the sound function that every call passes before the mutated one could differ.
// The later it is, the fewer scenarios a survey has to run.
func (d fileDiff) reachPoint(pair functionPair) token.Pos {
	sound, mutated := d.sound.textOf(pair.sound), d.mutated.textOf(pair.mutated)
	shorter := min(len(sound), len(mutated))
	prefix, suffix := 0, 0
	for prefix < shorter && sound[prefix] == mutated[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && sound[len(sound)-1-suffix] == mutated[len(mutated)-1-suffix] {
		suffix++
	}

	// The innermost block that has the whole change inside it, in both versions.
	enclosing := pair.sound.Body
	mutatedBlocks := nodesIn[*ast.BlockStmt](pair.mutated)
	for _, block := range nodesIn[*ast.BlockStmt](pair.sound) {
		span := spanOf(block, pair.sound)
		isKept := slices.ContainsFunc(mutatedBlocks, func(other *ast.BlockStmt) bool { return spanOf(other, pair.mutated) == span })
		if span.before < prefix && span.after < suffix && isKept && takesStatements(block) {
			enclosing = block
		}
	}
	point := enclosing.Lbrace + 1
	for _, statement := range enclosing.List {
		if int(statement.Pos()-pair.sound.Pos()) <= prefix {
			point = statement.Pos()
		}
	}
	return point
}

// span places a block by how many bytes of its function come before it and after it.
type span struct{ before, after int }

func spanOf(block *ast.BlockStmt, function *ast.FuncDecl) span {
	return span{int(block.Pos() - function.Pos()), int(function.End() - block.End())}
}

// takesStatements is false for the body of a switch or a select, which an empty block may be.
func takesStatements(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch block.List[0].(type) {
	case *ast.CaseClause, *ast.CommClause:
		return false
	}
	return true
}
