import '@testing-library/jest-dom/vitest'
import { cleanup, configure } from '@testing-library/react'
import { afterAll, afterEach, vi } from 'vitest'

// jsdom lays nothing out and draws nothing, and so lacks these.
Element.prototype.scrollIntoView = () => {}
HTMLCanvasElement.prototype.getContext = () => null
globalThis.ResizeObserver = class {
  observe() {}
  unobserve() {}
  disconnect() {}
}

// Everything is in view, unless a test says otherwise.
globalThis.IntersectionObserver = class {
  constructor(callback) {
    this.observe = target => callback([{ target, isIntersecting: true }])
  }
  disconnect() {}
}

configure({ asyncUtilTimeout: 10_000 })

// The next file may run in the same page.
afterAll(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
})

afterEach(() => {
  cleanup()
  localStorage.clear()
  sessionStorage.clear()
})
