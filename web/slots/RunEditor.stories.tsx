import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as edits from '../../test/web/edit-fixtures.ts'
import { RunEditor } from './RunEditor.tsx'

const meta = {
  component: RunEditor,
  args: { sessionId: 'source', run: { ...edits.waiting, automatic: 'on' }, onClose: fn() },
  parameters: { replies: edits.replies },
} satisfies Meta<typeof RunEditor>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const TooLate: Story = { args: { run: { ...edits.waiting, can: { ...edits.waiting.can, edit: false } } } }
