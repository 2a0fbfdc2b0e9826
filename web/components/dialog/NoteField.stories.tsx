import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { NoteField } from './NoteField.tsx'

const meta = {
  component: NoteField,
  args: { value: '', onChange: fn() },
} satisfies Meta<typeof NoteField>

export default meta
type Story = StoryObj<typeof meta>

export const Empty: Story = {}
export const Written: Story = { args: { value: 'Skip step 3.' } }
export const TooLong: Story = { args: { value: 'Skip. '.repeat(3000) } }
export const FromAnEarlierDraft: Story = { args: { value: 'Skip step 3', writtenFor: 1 } }
export const FromAnEarlierRelease: Story = { args: { value: 'Skip step 3', writtenFor: 'unknown' } }
