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
	soundBlocks, mutatedBlocks := blocksOf(pair.sound), blocksOf(pair.mutated)
	enclosing := soundBlocks[0]
	for _, next := range soundBlocks {
		isKept := slices.ContainsFunc(mutatedBlocks, func(other block) bool { return other.span == next.span })
		if next.before <= prefix && next.after <= suffix && isKept {
			enclosing = next
		}
	}
	point := pair.sound.Pos() + token.Pos(enclosing.before)
	for _, statement := range enclosing.statements {
		if int(statement.Pos()-pair.sound.Pos()) <= prefix {
			point = statement.Pos()
		}
	}
	return point
}

// block is a list of statements, between braces or in a case.
type block struct {
	span
	statements []ast.Stmt
}

// span places a block by how many bytes of its function come before its inside, and after its end.
type span struct{ before, after int }

// blocksOf returns a function's body, and then the blocks in it, each before those inside it.
func blocksOf(function *ast.FuncDecl) (blocks []block) {
	add := func(opening token.Pos, node ast.Node, statements []ast.Stmt) {
		blocks = append(blocks, block{span{int(opening + 1 - function.Pos()), int(function.End() - node.End())}, statements})
	}
	for node := range ast.Preorder(function.Body) {
		switch node := node.(type) {
		case *ast.CaseClause:
			add(node.Colon, node, node.Body)
		case *ast.BlockStmt:
			if node == function.Body || takesStatements(node) {
				add(node.Lbrace, node, node.List)
			}
		}
	}
	return blocks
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
