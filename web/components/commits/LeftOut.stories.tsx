import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { omitted, unsure } from '../../../test/web/commit-fixtures.ts'
import { LeftOut } from './LeftOut.tsx'

const meta = {
  component: LeftOut,
  args: { omitted, submodules: [], withUnsure: false, onUnsure: fn() },
} satisfies Meta<typeof LeftOut>

export default meta
type Story = StoryObj<typeof meta>

export const Files: Story = {}
export const Unsure: Story = { args: { omitted: [], unsure } }
export const WithoutCheckpoints: Story = { args: { omitted: [], gap: { reason: 'not-taken' } } }
export const Submodules: Story = { args: { omitted: [], submodules: ['vendor/lib/'] } }
