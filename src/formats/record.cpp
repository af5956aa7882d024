#include "formats/record.hpp"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "files/sha256.hpp"
#include "formats/question_json.hpp"

namespace ktour {
namespace {

constexpr std::array<std::string_view, 3> engine_names = {"auto", "search", "frontier"};
constexpr std::array<std::string_view, 5> breakdown_names = {"none", "start", "end", "next", "symmetry"};
/// A record's JSON is never deeper than this, and the JSON library recurses when it copies or prints.
constexpr int max_record_depth = 8;

/// Thrown for a field that is not as a record has it.
struct DamagedRecord {};

template <class Enum, std::size_t Size>
Enum named(const nlohmann::json& value, const std::array<std::string_view, Size>& names) {
    const auto* found = std::ranges::find(names, value.get<std::string>());
    if (found == names.end()) throw DamagedRecord{};
    return static_cast<Enum>(found - names.begin());
}

template <class Number>
Number record_number(const nlohmann::json& value) {
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > std::numeric_limits<Number>::max())
        throw DamagedRecord{};
    return value;
}

Count record_count(const nlohmann::json& value) { return Count::parse(value.get<std::string>()); }

Record record_fields(const nlohmann::json& json) {
    Record record{.job = {json.at("job"), question_from_json(json.at("question")),
                          named<Breakdown>(json.at("by"), breakdown_names),
                          named<Engine>(json.at("engine"), engine_names), json.at("split"), json.value("output", "")}};
    if (json.contains("shard")) {
        record.shard = {record_number<std::uint32_t>(json["shard"].at("index")),
                        record_number<std::uint32_t>(json["shard"].at("count"))};
        if (record.shard->index >= record.shard->count || record.shard->count > Shard::max_count) throw DamagedRecord{};
    }
    record.finished = json.at("finished");
    for (const auto& piece : json.at("pending")) {
        auto& numbers = record.pending.emplace_back();
        for (const auto& number : piece) numbers.push_back(record_number<std::uint32_t>(number));
    }
    record.total = record_count(json.at("partial_sum"));
    for (const auto& entry : json.at("partial_table")) {
        record.table.push_back({record_number<std::uint32_t>(entry.at(0)), record_count(entry.at(1))});
    }
    record.divisor = record_count(json.at("divisor"));
    if (json.contains("writer")) record.writer = json["writer"].dump();
    record.seconds = static_cast<double>(record_number<std::uint64_t>(json.at("microseconds"))) / 1e6;
    record.tasks = record_number<std::uint64_t>(json.at("tasks"));
    record.nodes = record_number<std::uint64_t>(json.at("nodes"));
    if (record.divisor < 1 || (record.finished && !record.pending.empty())) throw DamagedRecord{};
    return record;
}

}  // namespace

std::string_view engine_name(Engine engine) { return engine_names[static_cast<std::size_t>(engine)]; }
std::string_view breakdown_name(Breakdown by) { return breakdown_names[static_cast<std::size_t>(by)]; }

std::string record_to_text(const Record& record) {
    nlohmann::json json = {{"ktour", "record"},
                           {"format_version", Record::format_version},
                           {"version", KTOUR_VERSION},
                           {"job", record.job.verb},
                           {"question", question_to_json(record.job.question)},
                           {"by", breakdown_name(record.job.by)},
                           {"engine", engine_name(record.job.engine)},
                           {"split", record.job.split},
                           {"finished", record.finished},
                           {"pending", record.pending},
                           {"partial_sum", record.total.to_string()},
                           {"partial_table", nlohmann::json::array()},
                           {"divisor", record.divisor.to_string()},
                           {"microseconds", std::llround(record.seconds * 1e6)},
                           {"tasks", record.tasks},
                           {"nodes", record.nodes}};
    for (const TableEntry& entry : record.table) json["partial_table"].push_back({entry.key, entry.count.to_string()});
    if (record.shard) json["shard"] = {{"index", record.shard->index}, {"count", record.shard->count}};
    if (!record.job.output.empty()) json["output"] = record.job.output;
    if (!record.writer.empty()) json["writer"] = nlohmann::json::parse(record.writer);
    // The checksum covers the other fields with sorted keys and no blanks, so a record survives being reindented.
    json["sha256"] = sha256(json.dump());
    return json.dump() + "\n";
}

void refuse_checksum(std::string_view source) {
    refuse("{} is damaged: its checksum does not match; restore it, or remove it and run its job again", quote(source));
}

Record record_from_text(std::string_view text, std::string_view source) {
    const auto check_depth = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) {
        if (depth > max_record_depth) throw DamagedRecord{};
        return true;
    };
    try {
        nlohmann::json json = nlohmann::json::parse(text, check_depth);
        if (json.at("ktour") != "record") throw DamagedRecord{};
        if (record_number<std::uint64_t>(json.at("format_version")) > Record::format_version) {
            refuse("{} is a record of a later format than this ktour reads; upgrade ktour", quote(source));
        }
        const std::string checksum = json.at("sha256");
        json.erase("sha256");
        if (checksum != sha256(json.dump())) refuse_checksum(source);
        return record_fields(json);
    } catch (const nlohmann::json::exception&) {
    } catch (const DamagedRecord&) {
    }
    refuse("{} is no checkpoint or shard record, or is damaged; check the name, or remove it and run its job again",
           quote(source));
}

CountResult add_records(const std::vector<Record>& records) {
    const Record& first = records.front();
    CountResult result{.by = first.table, .engine = first.job.engine};
    for (TableEntry& entry : result.by) entry.count = 0;
    for (const Record& record : records) {
        if (record.divisor != first.divisor ||
            !std::ranges::equal(record.table, first.table, {}, &TableEntry::key, &TableEntry::key)) {
            refuse("the records are not of one job; run the shards again with one command");
        }
        result.count += record.total;
        for (std::size_t at = 0; at < record.table.size(); ++at) result.by[at].count += record.table[at].count;
        result.seconds += Seconds(record.seconds);
        result.tasks += record.tasks;
        result.nodes += record.nodes;
    }
    const auto divide = [&](Count& sum) {
        if (sum < 0 || sum % first.divisor != 0) {
            throw Error(Error::Kind::answer_is_no,
                        "the parts add up to no whole number of tours, so one is wrong; count again");
        }
        sum = sum / first.divisor;
    };
    divide(result.count);
    for (TableEntry& entry : result.by) divide(entry.count);
    if (first.job.by == Breakdown::symmetry)
        std::erase_if(result.by, [](const TableEntry& entry) { return entry.count == 0; });
    return result;
}

}  // namespace ktour
