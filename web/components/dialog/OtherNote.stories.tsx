import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { OtherNote } from './OtherNote.tsx'

export default { component: OtherNote } satisfies Meta<typeof OtherNote>

export const FromAnotherTab: StoryObj<typeof OtherNote> = {
  args: { text: 'Skip step 3.\n不要改动 vendor 目录。', onAdd: fn(), onDiscard: fn() },
}
