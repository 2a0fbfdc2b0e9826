import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { plan } from '../../../test/web/fixtures.ts'
import { comment, sections } from '../../../test/web/revision-fixtures.ts'
import { Editor } from './Editor.tsx'
import { Outline } from './Outline.tsx'

const meta = {
  component: Editor,
  args: {
    initialText: plan,
    settledText: plan,
    outlined: { text: plan, sections },
    outline: <Outline sections={sections} comments={[comment]} onJump={fn()} onComment={fn()} />,
    onType: fn(),
  },
} satisfies Meta<typeof Editor>

export default meta
type Story = StoryObj<typeof meta>

export const Ready: Story = {}
export const BeforeTheOutline: Story = { args: { outlined: undefined } }
export const Empty: Story = {
  args: { initialText: '', settledText: '', outlined: { text: '', sections: [] }, problem: { code: 'plan-empty' } },
}
