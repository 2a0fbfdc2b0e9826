import { createRequire, registerHooks } from 'node:module'
import { expect } from 'vitest'

// Vite's alias reaches our own code only. Libraries are loaded by Node, and must get the same React.
registerHooks({
  resolve: (specifier, context, next) => next(specifier.replace(/^(react|react-dom)(?=$|\/)/, '$1-19'), context),
})

expect(createRequire(import.meta.url)('react-dom').version).toMatch(/^19\./)
expect((await import('react')).version).toMatch(/^19\./)
