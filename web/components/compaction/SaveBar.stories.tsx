import type { Meta, StoryObj } from '@storybook/react-vite'
import { pressing } from '../../../test/web/play.ts'
import { SaveBar } from './SaveBar.tsx'

const meta = {
  component: SaveBar,
  args: { dirty: false, saved: false, error: null, problems: [], discard() {}, save() {}, reset() {} },
} satisfies Meta<typeof SaveBar>

export default meta
type Story = StoryObj<typeof meta>

export const Untouched: Story = {}
export const Unsaved: Story = { args: { dirty: true } }
export const Saved: Story = { args: { saved: true } }
export const AskingBeforeReset: Story = { play: pressing('compaction.reset') }
