-- Print works in CSL styles. Reads a JSON list of jobs, and writes for each a list of entries or notes.
-- A job has a style's file, a locale, items as CSL-JSON text, and the citations to print as notes, if any.

local function cite(citation)
  local suffix = citation.locator == "" and {} or { pandoc.Str(","), pandoc.Space(), pandoc.Str(citation.locator) }
  return pandoc.Para({ pandoc.Cite({}, { pandoc.Citation(citation.id, "NormalCitation", {}, suffix) }) })
end

local function print_job(job)
  local document = pandoc.read(job.items, "csljson")
  document.meta.csl, document.meta.lang, document.meta["link-bibliography"] = job.style, job.locale, false
  document.blocks = pandoc.List(job.citations):map(cite)
  local printed = pandoc.List()
  pandoc.utils.citeproc(document).blocks:walk({
    Note = function(note)
      printed:insert(pandoc.utils.stringify(note.content))
    end,
    Div = function(div)
      if div.classes:includes("csl-entry") then
        printed:insert(pandoc.utils.stringify(div.content))
      end
    end,
  })
  return printed
end

local results = pandoc.List()
for _, job in ipairs(pandoc.json.decode(io.read("a"), false)) do
  local succeeded, printed = pcall(print_job, job)
  results:insert(succeeded and printed or pandoc.List())
end
io.write(pandoc.json.encode(results))
