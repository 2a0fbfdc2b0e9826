import { join } from 'node:path'
import type { Plugin, UserConfig } from 'vite'
import manifest from './package.json' with { type: 'json' }
import { inlineFunctions } from './scripts/bundle/minify.ts'
import { classesByName, inlineCss, scopedName } from './scripts/bundle/styles.ts'
import { translations } from './scripts/bundle/translations.ts'

/** What DSH's module table hands to a client bundle on every supported host. */
const HOST_MODULES = [
  'react',
  'react/jsx-runtime',
  'react-dom',
  'react-dom/client',
  '@deepseek-ai/dsh-client-ui-primitives',
]

const JSX = join(import.meta.dirname, 'scripts/bundle/jsx.ts')

/** Parts of libraries that we do without, and what stands in for each. */
const STUBS = new Map([
  // A guard goes first in the body, and DSH's `> * + *` rules then restyle the whole conversation. The dialog loops Tab
  // itself.
  ['@radix-ui/react-focus-guards', 'export function useFocusGuards() {}'],
  // Only for Dialog.Overlay, which DialogFrame replaces. Its side effects keep it from being shaken out.
  ['react-remove-scroll', 'export const RemoveScroll = null'],
  // It keeps a closed dialog for its exit animation. Ours is open for as long as it is mounted.
  ['@radix-ui/react-presence', 'export const Presence = ({ children }) => children'],
  // For React 17 and older.
  ['use-sync-external-store/shim', "export { useSyncExternalStore } from 'react'"],
])

function stubs(): Plugin {
  const prefix = '\0stub:'
  return {
    name: 'stubs',
    enforce: 'pre',
    resolveId: id => (STUBS.has(id) ? prefix + id : null),
    load: id => (id.startsWith(prefix) ? STUBS.get(id.slice(prefix.length)) : null),
  }
}

export const hostBuild: UserConfig = {
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node22',
    license: { fileName: 'host-licenses.json' },
    rolldownOptions: {
      input: { 'index': 'host/index.ts', 'client-contract': 'host/client-contract.ts', 'outline': 'host/outline.ts' },
      external: [/^node:/, /^@deepseek-ai\//],
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
}

export const clientBuild: UserConfig = {
  plugins: [classesByName(), inlineCss(), stubs(), translations(), inlineFunctions()],
  // Children as arguments are shorter than the automatic runtime's `children: [...]`.
  oxc: {
    jsx: { runtime: 'classic', pragma: '_createElement', pragmaFrag: '_Fragment' },
    jsxInject: `import { createElement as _createElement, Fragment as _Fragment } from ${JSON.stringify(JSX)}`,
  },
  css: { modules: { generateScopedName: scopedName } },
  define: { 'process.env.NODE_ENV': JSON.stringify('production') },
  build: {
    license: { fileName: 'client-licenses.json' },
    lib: {
      entry: 'web/index.tsx',
      formats: ['iife'],
      name: 'plugin',
      fileName: () => 'client.js',
      cssFileName: 'client',
    },
    rolldownOptions: {
      external: HOST_MODULES,
      // Libraries mark themselves "use client" for React servers, which means nothing here.
      checks: { moduleLevelDirective: false },
      // Radix names each of its functions for debuggers, which would keep the unused ones in.
      treeshake: { manualPureFunctions: ['__name'] },
      output: {
        codeSplitting: false,
        minify: true,
        // A classic script, which hands DSH's loader a factory.
        globals: id => `require(${JSON.stringify(id)})`,
        postBanner: `window.__ModuleLoader__.load({id:${JSON.stringify(manifest.name)},factory(require){"use strict";`,
        postFooter: 'return plugin}});',
      },
    },
  },
}

/** Storybook reads this; scripts/build.ts runs the two builds above. */
export default {} satisfies UserConfig
