import { zstdCompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { decompress } from '../../host/dsh/upgrade/older-log.ts'

const [first, second] = ['{"seq":0}\n', '{"seq":1}\n'].map(line => zstdCompressSync(line))

test('a log that is read in the middle of a write holds the writes before it', () => {
  for (let written = 0; written < second.length; written++) {
    const text = decompress(Buffer.concat([first, second.subarray(0, written)]))
    expect(text.split('\n').slice(0, -1)).toEqual(['{"seq":0}'])
  }
  expect(decompress(Buffer.concat([first, second]))).toBe('{"seq":0}\n{"seq":1}\n')
})

test('a damaged log is an error', () => {
  expect(() => decompress(Buffer.concat([first, Buffer.from('not a frame'), second]))).toThrow(
    'Unknown frame descriptor',
  )
})
