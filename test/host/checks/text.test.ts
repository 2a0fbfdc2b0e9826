import { expect, test } from 'vitest'
import { joinChecks, splitChecks } from '../../../host/contract.ts'

test.each([
  ['one command', 'npm test', ['npm test']],
  ['lines without a divider', 'cd web\nnpm test', ['cd web\nnpm test']],
  ['a divider', 'npm test\n---\ncd web\ntsc', ['npm test', 'cd web\ntsc']],
  ['a BOM, CRLF and stray spaces', '\uFEFFa \r\n \t---\u3000\r\n\r\nb\r\nc\r\n', ['a', 'b\nc']],
  ['empty parts', '---\na\n---\n\n---\nb\n---', ['a', 'b']],
  ['nothing but dividers', '---\n---', []],
  ['dashes among words', 'echo ---\n----\n--- a', ['echo ---\n----\n--- a']],
  ['an apostrophe in a comment', "a # don't\n---\nb # won't", ["a # don't", "b # won't"]],
  ['escaped quotes', "echo \\'\n---\necho \\'", ["echo \\'", "echo \\'"]],
  ['a quote that is never closed', 'echo "a\n---\nb', ['echo "a', 'b']],
  ['a shift and a here-string', 'echo $((1 << 2)) <<< b\n---\nb', ['echo $((1 << 2)) <<< b', 'b']],
])('a check is split: %s', (_name, text, parts) => {
  expect(splitChecks(text)).toEqual(parts)
})

test.each([
  "yamllint - <<'EOF'\n---\nit's: 1\nEOF",
  'cat <<-END | yamllint -\n\t---\n\tEND',
  "grep -F '\n---\n' notes.md",
  'echo "a \\"\n---\n"',
  "@'\n---\nit's\n'@ | yamllint -",
])('dashes in a command’s own text divide nothing: %j', command => {
  const parts = [command, 'npm test', command]
  expect(splitChecks(joinChecks(parts))).toEqual(parts)
})

test('joining leaves out what is empty', () => {
  expect(joinChecks([' a\n', '', 'b'])).toBe('a\n---\nb')
})
