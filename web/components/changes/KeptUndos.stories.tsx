import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { KeptUndos } from './KeptUndos.tsx'

const meta = { component: KeptUndos, args: { run: runs.withKept, onOpen: fn() } } satisfies Meta<typeof KeptUndos>

export default meta
type Story = StoryObj<typeof meta>

export const OfPhases: Story = {}
export const OfARun: Story = { args: { run: { ...runs.withKept, phased: false } } }
