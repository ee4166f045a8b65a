<script lang="ts">
  import Field from '../../lib/Field.svelte'
  import { configure } from '../../lib/project.svelte.ts'

  let { grades }: { grades: string[] } = $props()

  const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim() || [])
</script>

<Field label="Grades, lowest first" hint="One on each line.">
  <textarea
    rows={Math.min(Math.max(grades.length, 3), 5)}
    value={grades.join('\n')}
    onchange={({ currentTarget }) => configure({ order: linesOf(currentTarget.value) })}></textarea>
</Field>
